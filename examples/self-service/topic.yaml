tosca_definitions_version: tosca_2_0
description: The sensors team orders a topic.
imports:
  - {profile: "mqtt@dev:1.0", namespace: mqtt}
service_template:
  inputs:
    name: {type: string, default: sensors/temperature}
    password_hash: {type: string}
  node_templates:
    broker:
      type: mqtt:Broker
      directives: [select]
    temperature:
      type: mqtt:Topic
      properties:
        name: {$get_input: name}
        user: thermometer
        password_hash: {$get_input: password_hash}
      requirements:
        - broker: broker
