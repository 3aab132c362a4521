<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend-bundles</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-kit</artifactId>
  <name>Tend kit</name>

  <properties>
    <bnd.baseline.skip>false</bnd.baseline.skip>
    <!-- Release 0.1.0 does not publish this bundle. -->
    <bnd.baseline.fail.on.missing>false</bnd.baseline.fail.on.missing>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-api</artifactId>
    </dependency>
    <dependency>
      <groupId>com.fasterxml.jackson.core</groupId>
      <artifactId>jackson-core</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-linux</artifactId>
      <scope>test</scope>
    </dependency>
  </dependencies>
</project>
