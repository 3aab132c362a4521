<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-launcher</artifactId>
  <name>Tend launcher</name>

  <properties>
    <!-- Under the release option, javac always warns of sun.misc. -->
    <maven.compiler.release/>
    <maven.compiler.source>25</maven.compiler.source>
    <maven.compiler.target>25</maven.compiler.target>
  </properties>

  <dependencies>
    <dependency>
      <groupId>org.apache.felix</groupId>
      <artifactId>org.apache.felix.framework</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <configuration>
          <compilerArgs combine.children="append">
            <!-- sun.misc.Signal is the only way to handle signals, and no annotation silences it. -->
            <arg>-XDignore.symbol.file</arg>
          </compilerArgs>
          <!-- The newer way of calling javac does not honour that option. -->
          <forceLegacyJavacApi>true</forceLegacyJavacApi>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
