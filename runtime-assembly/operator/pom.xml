<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.tutti</groupId>
    <artifactId>tutti-runtime-assembly</artifactId>
    <version>0.1.0-SNAPSHOT</version>
  </parent>

  <artifactId>tutti-operator-runtime</artifactId>
  <packaging>pom</packaging>
  <description>The CLI with the agent, the broker and the examples that it runs, in target/tutti.</description>

  <dependencies>
    <dependency>
      <groupId>dev.tutti.operator</groupId>
      <artifactId>tutti-cli</artifactId>
    </dependency>

    <dependency>
      <!-- For its LDAP filter, which no framework provides here. -->
      <groupId>org.osgi</groupId>
      <artifactId>osgi.core</artifactId>
      <scope>runtime</scope>
    </dependency>

    <!-- These are copied in, so they are built first. -->
    <dependency>
      <groupId>dev.tutti</groupId>
      <artifactId>tutti-gateway-runtime</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
    <dependency>
      <groupId>dev.tutti.examples</groupId>
      <artifactId>tutti-temperature</artifactId>
      <version>${project.version}</version>
      <type>pom</type>
      <scope>provided</scope>
      <exclusions>
        <exclusion>
          <groupId>*</groupId>
          <artifactId>*</artifactId>
        </exclusion>
      </exclusions>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <!-- Leaves no stale jar, and unlinks the files that running programs hold open instead of overwriting them. -->
        <artifactId>maven-clean-plugin</artifactId>
        <executions>
          <execution>
            <id>unlink-runtime</id>
            <phase>prepare-package</phase>
            <goals>
              <goal>clean</goal>
            </goals>
            <configuration>
              <excludeDefaultDirectories>true</excludeDefaultDirectories>
              <filesets>
                <fileset>
                  <directory>${project.build.directory}/tutti</directory>
                </fileset>
              </filesets>
            </configuration>
          </execution>
        </executions>
      </plugin>
      <plugin>
        <artifactId>maven-assembly-plugin</artifactId>
        <executions>
          <execution>
            <id>runtime</id>
            <phase>package</phase>
            <goals>
              <goal>single</goal>
            </goals>
            <configuration>
              <descriptors>
                <descriptor>assembly.xml</descriptor>
              </descriptors>
              <finalName>tutti</finalName>
              <appendAssemblyId>false</appendAssemblyId>
              <attach>false</attach>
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
            <id>archive-classes</id>
            <phase>package</phase>
            <goals>
              <goal>exec</goal>
            </goals>
            <configuration>
              <executable>${project.basedir}/archive-classes</executable>
              <arguments>
                <argument>${project.build.directory}/tutti</argument>
              </arguments>
              <!-- Without the archive the CLI is only slower. -->
              <successCodes>
                <successCode>0</successCode>
                <successCode>1</successCode>
                <successCode>3</successCode>
              </successCodes>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
