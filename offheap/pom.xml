<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.bloomline</groupId>
    <artifactId>bloomline-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>bloomline-offheap</artifactId>
  <name>Bloomline offheap</name>
  <description>Off-heap Bloom filters and their files</description>

  <dependencies>
    <dependency>
      <groupId>io.bloomline</groupId>
      <artifactId>bloomline-core</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The old jars that ClassPathTest runs against. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>process-test-resources</phase>
            <goals>
              <goal>copy</goal>
            </goals>
            <configuration>
              <skip>${skipTests}</skip>
              <outputDirectory>${project.build.directory}/old-agrona</outputDirectory>
              <artifactItems>
                <artifactItem>
                  <groupId>org.agrona</groupId>
                  <artifactId>agrona</artifactId>
                  <version>1.23.1</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.agrona</groupId>
                  <artifactId>agrona</artifactId>
                  <version>2.0.1</version>
                </artifactItem>
                <artifactItem>
                  <groupId>org.agrona</groupId>
                  <artifactId>agrona</artifactId>
                  <version>2.1.0</version>
                </artifactItem>
              </artifactItems>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
