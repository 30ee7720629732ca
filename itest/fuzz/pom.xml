<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-itest</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tutti-itest-fuzz</artifactId>
  <description>Fuzzes the TOSCA reader and writer, and all that takes messages.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.model</groupId>
      <artifactId>tutti-tosca</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-client</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>dev.tutti.gateway</groupId>
      <artifactId>tutti-agent</artifactId>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>com.code-intelligence</groupId>
      <artifactId>jazzer</artifactId>
      <version>0.30.0</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <systemPropertyVariables>
            <tutti.checkout>${project.basedir}/../..</tutti.checkout>
          </systemPropertyVariables>
        </configuration>
      </plugin>
    </plugins>
  </build>
</project>
