<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tend</groupId>
    <artifactId>tend</artifactId>
    <version>0.2.0</version>
    <relativePath>../pom.xml</relativePath>
  </parent>
  <artifactId>tend-distribution</artifactId>
  <name>Tend distribution</name>
  <packaging>pom</packaging>

  <properties>
    <javadoc.options>-Xdoclint:none</javadoc.options>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-launcher</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-features</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>dev.tend</groupId>
      <artifactId>tend-testkit</artifactId>
      <scope>provided</scope>
    </dependency>
    <!-- The sources that Javadoc reads carry these annotations. -->
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.service.component.annotations</artifactId>
      <version>1.5.1</version>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <phase>prepare-package</phase>
            <goals>
              <goal>copy-dependencies</goal>
            </goals>
            <configuration>
              <includeArtifactIds>tend-launcher,tend-testkit,org.apache.felix.framework,sqlite-jdbc</includeArtifactIds>
              <stripVersion>true</stripVersion>
              <overWriteReleases>true</overWriteReleases>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <groupId>org.codehaus.mojo</groupId>
        <artifactId>exec-maven-plugin</artifactId>
        <version>3.6.4</version>
        <executions>
          <execution>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/assemble</executable>
              <arguments>
                <argument>${java.home}</argument>
                <classpath/>
                <argument>${javadoc.options}</argument>
              </arguments>
              <classpathScope>compile</classpathScope>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <properties>
        <!-- A comment is written only where it says more than the name does. -->
        <javadoc.options>-Xdoclint:all,-missing -Werror</javadoc.options>
      </properties>
    </profile>
  </profiles>
</project>
