<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-common</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.common.wire</groupId>
  <artifactId>tutti-terminal</artifactId>
  <description>The user's side of an agent's shell, for both commands that open one.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-storage</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-reader</artifactId>
    </dependency>
    <dependency>
      <groupId>org.jline</groupId>
      <artifactId>jline-terminal</artifactId>
    </dependency>
  </dependencies>
</project>
