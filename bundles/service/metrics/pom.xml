<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend-bundles</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-service-metrics</artifactId>
  <name>Tend metrics</name>

  <dependencies>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-api</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-engine</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-control</artifactId>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-core</artifactId>
      <version>1.10.0</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>io.prometheus</groupId>
      <artifactId>prometheus-metrics-exposition-textformats</artifactId>
      <version>1.10.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
