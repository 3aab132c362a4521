<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <groupId>org.example</groupId>
  <artifactId>@NAME@</artifactId>
  <version>1.0.0</version>

  <properties>
    <project.build.sourceEncoding>UTF-8</project.build.sourceEncoding>
    <maven.compiler.release>25</maven.compiler.release>
    <!-- ./build keeps the link .tend pointing at a distribution. -->
    <tend.share>${project.basedir}/.tend/share</tend.share>
  </properties>

  <dependencies>
    <!-- Tend's jars come from the distribution, so their versions here mean nothing. -->
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-api</artifactId>
      <version>0</version>
      <scope>system</scope>
      <systemPath>${tend.share}/tend-api.jar</systemPath>
    </dependency>
    <!-- To use the systemd client or templates, add tend-systemd or tend-template like this. -->
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-kit</artifactId>
      <version>0</version>
      <scope>system</scope>
      <systemPath>${tend.share}/tend-kit.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-testkit</artifactId>
      <version>0</version>
      <scope>system</scope>
      <systemPath>${tend.share}/tend-testkit.jar</systemPath>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <version>1.5.1</version>
      <scope>provided</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.jupiter</groupId>
      <artifactId>junit-jupiter</artifactId>
      <version>6.1.3</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <!-- With no version in its name, a new jar replaces the old one in the deploy folder. -->
    <finalName>${project.artifactId}</finalName>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <version>7.4.0</version>
        <extensions>true</extensions>
        <executions>
          <execution>
            <id>jar</id>
            <goals>
              <goal>jar</goal>
            </goals>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-clean-plugin</artifactId>
        <version>3.4.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-resources-plugin</artifactId>
        <version>3.3.1</version>
      </plugin>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <version>3.16.0</version>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <version>3.6.1</version>
        <configuration>
          <argLine>--enable-native-access=ALL-UNNAMED</argLine>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
