<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-operator</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <groupId>dev.tutti.operator</groupId>
  <artifactId>tutti-governance</artifactId>
  <description>Policies, and the audit trail.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-client</artifactId>
    </dependency>
    <dependency>
      <groupId>dev.cel</groupId>
      <artifactId>cel</artifactId>
    </dependency>
  </dependencies>
</project>
