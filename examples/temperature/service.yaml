tosca_definitions_version: tosca_simple_yaml_1_3

description: >
  A sensor publishes temperatures to an MQTT broker, and a processor stores them in a database.
  Three agents each run their own part, and tell one another the addresses.

node_types:
  example.JavaRuntime:
    derived_from: tosca.nodes.Root
    attributes:
      java: {type: string, description: The path of the java command.}

  # tutti.nodes.Process keeps a command running, and starts it again when it ends.
  example.Server:
    derived_from: tutti.nodes.Process
    attributes:
      url: {type: string, description: Known only once the server has found a free port.}

  example.Topic:
    derived_from: tosca.nodes.Root
    properties:
      path: {type: string}

dsl_definitions:
  small_jvm: &small_jvm -Xmx64m -XX:+UseSerialGC -XX:TieredStopAtLevel=1

topology_template:
  inputs:
    sensor_name: {type: string, default: greenhouse}
    interval_ms: {type: integer, default: 250, description: The time between two readings.}

  # Each group is one agent, and gets only its own nodes and the values that they read.
  groups:
    TemperaturAgent:
      type: AgentGroupDefinition
      members: [runtime, sensor]
    DataProcessingAgent:
      type: AgentGroupDefinition
      members: [broker, topic, processor]
    DatabaseAgent:
      type: AgentGroupDefinition
      members: [database]

  node_templates:
    runtime:
      type: example.JavaRuntime
      interfaces:
        Standard:
          operations:
            create:
              implementation: scripts/find-java.sh
              outputs:
                java: [SELF, java] # the script's line `java=...` becomes the attribute

    sensor:
      type: tutti.nodes.Process
      properties:
        command: [{get_attribute: [runtime, java]}, -cp, paho.jar, Sensor.java]
        environment:
          JDK_JAVA_OPTIONS: *small_jvm
          BROKER_URL: {get_attribute: [broker, url]} # sent by DataProcessingAgent
          TOPIC: {get_property: [topic, path]}
          SENSOR: {get_input: sensor_name}
          INTERVAL_MS: {concat: [{get_input: interval_ms}]}
      artifacts: # copied into the folder where the command runs
        program: {type: tosca.artifacts.File, file: programs/Sensor.java}
        paho: {type: tosca.artifacts.File, file: lib/paho.jar}
      requirements: # a node is created once these have started, on whichever agent
        - dependency: runtime
        - dependency: topic

    broker:
      type: example.Server
      properties:
        command: [java, -cp, moquette.jar, Broker.java]
        environment:
          JDK_JAVA_OPTIONS: *small_jvm
      artifacts:
        program: {type: tosca.artifacts.File, file: programs/Broker.java}
        moquette: {type: tosca.artifacts.File, file: lib/moquette.jar}
      interfaces:
        Standard:
          operations:
            start:
              outputs:
                url: [SELF, url] # it counts as started once the program has reported this

    topic:
      type: example.Topic
      properties:
        path: temperature
      artifacts:
        program: {type: tosca.artifacts.File, file: programs/Retain.java}
        paho: {type: tosca.artifacts.File, file: lib/paho.jar}
      requirements:
        - dependency: broker
      interfaces:
        Standard:
          inputs: # environment variables of the scripts
            BROKER_URL: {get_attribute: [broker, url]}
            TOPIC: {get_property: [SELF, path]}
          operations:
            start:
              implementation: scripts/describe-topic.sh
              inputs:
                DESCRIPTION: Degrees Fahrenheit, with one subtopic for each sensor.
            stop: scripts/describe-topic.sh

    processor:
      type: tutti.nodes.Process
      properties:
        command: [java, -cp, "paho.jar:h2.jar", Processor.java]
        environment:
          JDK_JAVA_OPTIONS: *small_jvm
          BROKER_URL: {get_attribute: [broker, url]}
          TOPIC: {get_property: [topic, path]}
          DATABASE_URL: {get_attribute: [database, url]} # sent by DatabaseAgent
      artifacts:
        program: {type: tosca.artifacts.File, file: programs/Processor.java}
        paho: {type: tosca.artifacts.File, file: lib/paho.jar}
        h2: {type: tosca.artifacts.File, file: lib/h2.jar}
      requirements:
        - dependency: topic
        - dependency: database

    database:
      type: example.Server
      properties:
        command: [java, -cp, h2.jar, Database.java]
        environment:
          JDK_JAVA_OPTIONS: *small_jvm
      artifacts:
        program: {type: tosca.artifacts.File, file: programs/Database.java}
        h2: {type: tosca.artifacts.File, file: lib/h2.jar}
      interfaces:
        Standard:
          operations:
            start:
              outputs:
                url: [SELF, url]

  outputs:
    database_url:
      description: Give it to readings.sh.
      value: {get_attribute: [database, url]}
