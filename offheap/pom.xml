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
        <artifactId>maven-source-plugin</artifactId>
      </plugin>
      <plugin>
        <artifactId>maven-javadoc-plugin</artifactId>
      </plugin>
    </plugins>
  </build>
</project>
