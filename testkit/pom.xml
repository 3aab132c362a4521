<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>tend-testkit</artifactId>
  <name>Tend test kit</name>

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
      <artifactId>tend-linux</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-ledger</artifactId>
      <scope>runtime</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter-api</artifactId>
    </dependency>
    <!-- The API's classes carry these annotations, and the compiler warns if it cannot read them. -->
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>osgi.annotation</artifactId>
      <version>8.1.0</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-jar-plugin</artifactId>
        <configuration>
          <archive>
            <manifestEntries>
              <!-- In the distribution, this brings the engine and the built-in plugins along. -->
              <Class-Path>tend-embed.jar</Class-Path>
            </manifestEntries>
          </archive>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
