tosca_definitions_version: tosca_2_0
description: The platform team's broker.
imports:
  - {profile: "mqtt@dev:1.0", namespace: mqtt}
service_template:
  inputs:
    port: {type: integer, default: 18830}
  node_templates:
    broker:
      type: mqtt:Broker
      properties:
        port: {$get_input: port}
