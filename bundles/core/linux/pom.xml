<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend-bundles</artifactId>
    <version>0.2.0</version>
    <relativePath>../../pom.xml</relativePath>
  </parent>
  <artifactId>tend-linux</artifactId>
  <name>Tend on Linux</name>

  <dependencies>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-api</artifactId>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- The fixtures that the kinds' tests share. -->
        <artifactId>maven-jar-plugin</artifactId>
        <executions>
          <execution>
            <id>fixtures</id>
            <goals>
              <goal>test-jar</goal>
            </goals>
            <configuration>
              <!-- Maven resolves test dependencies even under maven.test.skip. -->
              <skip>false</skip>
              <includes>
                <include>dev/tend/linux/*.class</include>
              </includes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
