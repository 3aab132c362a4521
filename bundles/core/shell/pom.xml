<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend-bundles</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-shell</artifactId>
  <name>Tend shell</name>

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
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.runtime</artifactId>
      <version>1.1.6</version>
    </dependency>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.gogo.command</artifactId>
      <version>1.1.2</version>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <version>8.0.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>
</project>
