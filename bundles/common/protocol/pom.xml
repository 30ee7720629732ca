<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-common</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.common.wire</groupId>
  <artifactId>tutti-protocol</artifactId>
  <description>Topics, envelopes, documents and chunks.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.common.wire</groupId>
      <artifactId>tutti-identity</artifactId>
    </dependency>
    <dependency>
      <groupId>com.nimbusds</groupId>
      <artifactId>nimbus-jose-jwt</artifactId>
    </dependency>
  </dependencies>
</project>
