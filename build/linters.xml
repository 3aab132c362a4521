<?xml version="1.0" encoding="UTF-8"?>
<!-- What build/lint runs inside javac. -->
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend</artifactId>
    <version>0.2.0</version>
  </parent>
  <artifactId>tend-linters</artifactId>
  <packaging>pom</packaging>

  <dependencies>
    <dependency>
      <groupId>com.google.errorprone</groupId>
      <artifactId>error_prone_core</artifactId>
      <version>2.53.0</version>
    </dependency>
    <dependency>
      <groupId>com.uber.nullaway</groupId>
      <artifactId>nullaway</artifactId>
      <version>0.14.4</version>
    </dependency>
  </dependencies>
</project>
