<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>

  <parent>
    <groupId>dev.redoubt</groupId>
    <artifactId>redoubt</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>redoubt-cli</artifactId>
  <description>The entry point and the operator's tools</description>

  <dependencies>
    <dependency>
      <groupId>dev.redoubt</groupId>
      <artifactId>redoubt-server</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>dev.redoubt</groupId>
      <artifactId>redoubt-sentinel</artifactId>
      <version>${project.version}</version>
    </dependency>
    <dependency>
      <groupId>info.picocli</groupId>
      <artifactId>picocli</artifactId>
      <version>4.7.7</version>
    </dependency>
    <dependency>
      <groupId>io.micronaut</groupId>
      <artifactId>micronaut-runtime</artifactId>
    </dependency>
  </dependencies>
</project>
