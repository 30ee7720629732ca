<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-common</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.common.settings</groupId>
  <artifactId>tutti-settings</artifactId>
  <description>Reads agent.yaml.</description>

  <properties>
    <tutti.mayUse>dev.tutti.common.*</tutti.mayUse>
  </properties>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.model</groupId>
      <artifactId>tutti-tosca</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-identity</artifactId>
    </dependency>
  </dependencies>
</project>
