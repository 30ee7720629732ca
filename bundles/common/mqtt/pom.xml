<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-common</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.common.wire</groupId>
  <artifactId>tutti-mqtt</artifactId>
  <description>The transport, on Eclipse Paho.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-protocol</artifactId>
    </dependency>
    <dependency>
      <groupId>org.eclipse.paho</groupId>
      <artifactId>org.eclipse.paho.mqttv5.client</artifactId>
      <scope>provided</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Paho's own manifest exports too little to resolve, so its packets live inside this bundle. -->
        <artifactId>maven-dependency-plugin</artifactId>
        <executions>
          <execution>
            <id>embed-paho</id>
            <phase>process-classes</phase>
            <goals>
              <goal>unpack-dependencies</goal>
            </goals>
            <configuration>
              <overWriteReleases>true</overWriteReleases>
              <includeGroupIds>org.eclipse.paho</includeGroupIds>
              <includes>org/eclipse/paho/mqttv5/common/**,**/WebSocketFrame.class,about.html</includes>
              <excludes>**/messages_*.properties</excludes>
              <outputDirectory>${project.build.outputDirectory}</outputDirectory>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
