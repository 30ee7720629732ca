tosca_definitions_version: tosca_2_0
description: The analytics team subscribes to the sensors team's topic.
imports:
  - {profile: "mqtt@dev:1.0", namespace: mqtt}
service_template:
  inputs:
    password_hash: {type: string}
  node_templates:
    temperature:
      type: mqtt:Topic
      directives: [select]
    feed:
      type: mqtt:Subscription
      properties:
        user: charts
        password_hash: {$get_input: password_hash}
      requirements:
        - topic: temperature
