<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 http://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>io.bloomline</groupId>
    <artifactId>bloomline-parent</artifactId>
    <version>1.1.0</version>
  </parent>

  <artifactId>bloomline-spark</artifactId>
  <name>Bloomline Spark</name>
  <description>Builds filters on a Spark cluster, and looks up columns in them</description>

  <properties>
    <!-- Of the options that spark-submit gives every JVM, those that the tests need. -->
    <test.jvm.flags>
      -Xmx1g -XX:+UseSerialGC -XX:TieredStopAtLevel=1
      -XX:+IgnoreUnrecognizedVMOptions --sun-misc-unsafe-memory-access=allow --enable-native-access=ALL-UNNAMED
      --add-opens=java.base/java.lang.invoke=ALL-UNNAMED --add-opens=java.base/java.nio=ALL-UNNAMED
      --add-opens=java.base/java.util=ALL-UNNAMED --add-opens=java.base/sun.nio.ch=ALL-UNNAMED
      --add-opens=java.base/jdk.internal.ref=ALL-UNNAMED
    </test.jvm.flags>
  </properties>

  <dependencies>
    <dependency>
      <groupId>io.bloomline</groupId>
      <artifactId>bloomline-offheap</artifactId>
    </dependency>
    <dependency>
      <groupId>org.apache.spark</groupId>
      <artifactId>spark-sql_2.13</artifactId>
      <version>4.3.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <environmentVariables>
            <SPARK_LOCAL_IP>127.0.0.1</SPARK_LOCAL_IP>
          </environmentVariables>
        </configuration>
      </plugin>
      <plugin>
        <!-- The jar to submit. A cluster's own jars come first on the class path, so our dependencies are renamed. -->
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <shadedArtifactAttached>true</shadedArtifactAttached>
              <shadedClassifierName>all</shadedClassifierName>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <relocations>
                <relocation>
                  <pattern>org.agrona</pattern>
                  <shadedPattern>io.bloomline.shaded.agrona</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>net.openhft</pattern>
                  <shadedPattern>io.bloomline.shaded.openhft</shadedPattern>
                </relocation>
                <relocation>
                  <pattern>com.dynatrace</pattern>
                  <shadedPattern>io.bloomline.shaded.dynatrace</shadedPattern>
                </relocation>
              </relocations>
              <filters>
                <filter>
                  <artifact>*:*</artifact>
                  <excludes>
                    <exclude>**/module-info.class</exclude>
                    <exclude>META-INF/MANIFEST.MF</exclude>
                    <!-- hash4j's variants for newer JDKs. Its base classes give the same hashes. -->
                    <exclude>META-INF/versions/**</exclude>
                  </excludes>
                </filter>
              </filters>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <!-- Lists Spark's jars for the scripts, which make a Spark installation of them. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>build-classpath</goal>
            </goals>
            <configuration>
              <includeScope>provided</includeScope>
              <outputFile>${project.build.directory}/spark.classpath</outputFile>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
        <configuration>
          <excludePackageNames>io.bloomline.spark.internal</excludePackageNames>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
