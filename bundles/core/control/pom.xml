<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend-bundles</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-control</artifactId>
  <name>Tend control socket and views</name>

  <dependencies>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-kit</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-host</artifactId>
    </dependency>
    <dependency>
      <groupId>io.github.java-diff-utils</groupId>
      <artifactId>java-diff-utils</artifactId>
      <version>4.18</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
