<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-itest</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tutti-itest-felix</artifactId>
  <description>Tests the gateway's bundles inside Felix, through their services.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti</groupId>
      <artifactId>tutti-gateway-runtime</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
    </dependency>
    <dependency>
      <groupId>org.osgi</groupId>
      <artifactId>org.osgi.test.junit5</artifactId>
      <version>1.3.0</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>org.junit.platform</groupId>
      <artifactId>junit-platform-launcher</artifactId>
      <version>1.14.5</version>
      <scope>test</scope>
    </dependency>
    <dependency>
      <groupId>biz.aQute.bnd</groupId>
      <artifactId>biz.aQute.tester.junit-platform</artifactId>
      <version>${bnd.version}</version>
      <scope>test</scope>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <groupId>biz.aQute.bnd</groupId>
        <artifactId>bnd-maven-plugin</artifactId>
        <configuration>
          <!-- This module has tests and nothing else. -->
          <bnd>-fixupmessages: "The JAR is empty"</bnd>
        </configuration>
      </plugin>
      <plugin>
        <artifactId>maven-surefire-plugin</artifactId>
        <configuration>
          <!-- These tests run in Felix only. -->
          <skip>true</skip>
        </configuration>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>in-felix</id>
      <activation>
        <property>
          <name>!quick</name>
        </property>
      </activation>
      <build>
        <plugins>
          <plugin>
            <groupId>biz.aQute.bnd</groupId>
            <artifactId>bnd-maven-plugin</artifactId>
            <executions>
              <execution>
                <id>test-bundle</id>
                <goals>
                  <goal>test-jar</goal>
                </goals>
                <configuration>
                  <bnd>Bundle-SymbolicName: dev.tutti.itest.felix.tests</bnd>
                  <testCases>junit5</testCases>
                </configuration>
              </execution>
            </executions>
          </plugin>
          <plugin>
            <groupId>biz.aQute.bnd</groupId>
            <artifactId>bnd-testing-maven-plugin</artifactId>
            <version>${bnd.version}</version>
            <executions>
              <execution>
                <goals>
                  <goal>testing</goal>
                </goals>
                <configuration>
                  <bndruns>
                    <bndrun>gateway.bndrun</bndrun>
                  </bndruns>
                  <resolve>true</resolve>
                  <failOnChanges>false</failOnChanges>
                  <scopes>
                    <scope>compile</scope>
                    <scope>runtime</scope>
                    <scope>test</scope>
                  </scopes>
                </configuration>
              </execution>
            </executions>
          </plugin>
        </plugins>
      </build>
    </profile>
  </profiles>
</project>
