<?xml version="1.0" encoding="UTF-8"?>
<!-- Compares the public API of two releases. .ci/compatibility gives the folders that hold their jars. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>io.bloomline</groupId>
  <artifactId>bloomline-api-check</artifactId>
  <version>1</version>
  <packaging>pom</packaging>

  <build>
    <directory>${new}/report</directory>
    <plugins>
      <plugin>
        <groupId>com.github.siom79.japicmp</groupId>
        <artifactId>japicmp-maven-plugin</artifactId>
        <version>0.27.0</version>
        <configuration>
          <oldVersion><file><path>${old}/api.jar</path></file></oldVersion>
          <newVersion><file><path>${new}/api.jar</path></file></newVersion>
          <parameter>
            <skipPomModules>false</skipPomModules>
            <includeExclusively>true</includeExclusively>
            <includes>
              <include>io.bloomline</include>
              <include>io.bloomline.offheap</include>
              <include>io.bloomline.spark</include>
            </includes>
            <!-- New methods of interfaces that were sealed in 1.0, so that no program can have implemented them. -->
            <excludes>
              <exclude>io.bloomline.FilterSpec#fast()</exclude>
              <exclude>io.bloomline.FilterSpec#hasher()</exclude>
              <exclude>io.bloomline.FilterSpec#ignoresCase()</exclude>
              <exclude>io.bloomline.FilterSpec#ignoringCase()</exclude>
              <exclude>io.bloomline.FilterSpec#isCompact()</exclude>
              <exclude>io.bloomline.FilterSpec#isFast()</exclude>
              <exclude>io.bloomline.FilterSpec#toBytes()</exclude>
              <exclude>io.bloomline.KeyBatch#add(long)</exclude>
              <exclude>io.bloomline.KeyBatch#add(io.bloomline.Key)</exclude>
              <exclude>io.bloomline.KeyBatch#addHash(long)</exclude>
            </excludes>
            <onlyModified>true</onlyModified>
            <ignoreMissingClasses>true</ignoreMissingClasses>
            <breakBuildOnBinaryIncompatibleModifications>true</breakBuildOnBinaryIncompatibleModifications>
            <breakBuildOnSourceIncompatibleModifications>true</breakBuildOnSourceIncompatibleModifications>
          </parameter>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
