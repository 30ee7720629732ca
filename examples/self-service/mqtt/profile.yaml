tosca_definitions_version: tosca_2_0
profile: mqtt@dev:1.0
description: Topics and subscriptions on the platform team's Mosquitto.
imports:
  - profile: dev.tutti:1.0

node_types:
  Broker:
    derived_from: tutti.nodes.Process
    description: A Mosquitto on loopback, which lets in nobody but those who have ordered something.
    properties:
      port:
        type: integer
      command:
        value: [sh, -c, 'echo $$ > "$TUTTI_DATA/pid"; PATH=$PATH:/usr/sbin; exec mosquitto -c "$TUTTI_DATA/mosquitto.conf"']
    attributes:
      folder: {type: string}
    capabilities:
      topics: tosca.capabilities.Container
    interfaces:
      Standard:
        operations:
          configure:
            implementation: scripts/broker.sh
            inputs:
              PORT: {type: integer, value: {$get_property: [SELF, port]}}
            outputs:
              FOLDER: [SELF, folder]

  Topic:
    derived_from: tosca.nodes.Root
    description: A topic with all below it, and the one user who may publish there.
    properties:
      name:
        type: string
        validation: {$matches: [$value, '^[a-z0-9_-]+(/[a-z0-9_-]+)*\z']}
      user: &user
        type: string
        validation: {$matches: [$value, '^[a-z0-9_-]{1,64}\z']}
      password_hash: &hash
        type: string
        description: As mosquitto_passwd writes it, so that the password stays with its owner.
        validation: {$matches: [$value, '^[$][67][$][A-Za-z0-9+/=$]+\z']}
    attributes:
      name: {type: string}
      folder: {type: string}
    capabilities:
      subscriptions: tosca.capabilities.Container
    requirements:
      # HostedOn keeps it on the broker's agent.
      - broker: {capability: tosca.capabilities.Container, node: Broker, relationship: tosca.relationships.HostedOn, count_range: [1, 1]}
    interfaces:
      Standard:
        inputs:
          FOLDER: {type: string, value: {$get_attribute: [SELF, RELATIONSHIP, broker, TARGET, folder]}}
          ACCESS: {type: string, value: write}
          TOPIC: {type: string, value: {$get_property: [SELF, name]}}
          LOGIN: {type: string, value: {$get_property: [SELF, user]}}
          HASH: {type: string, value: {$get_property: [SELF, password_hash]}}
        operations:
          configure:
            implementation: scripts/access.sh
            outputs:
              BROKER: [SELF, folder]
              GRANTED_TOPIC: [SELF, name]
          delete: scripts/access.sh

  Subscription:
    derived_from: tosca.nodes.Root
    description: One user who may read a topic.
    properties:
      user: *user
      password_hash: *hash
    attributes:
      user: {type: string}
    requirements:
      - topic: {capability: tosca.capabilities.Container, node: Topic, relationship: tosca.relationships.HostedOn, count_range: [1, 1]}
    interfaces:
      Standard:
        inputs:
          FOLDER: {type: string, value: {$get_attribute: [SELF, RELATIONSHIP, topic, TARGET, folder]}}
          ACCESS: {type: string, value: read}
          TOPIC: {type: string, value: {$get_property: [SELF, RELATIONSHIP, topic, TARGET, name]}}
          LOGIN: {type: string, value: {$get_property: [SELF, user]}}
          HASH: {type: string, value: {$get_property: [SELF, password_hash]}}
        operations:
          configure:
            implementation: scripts/access.sh
            outputs:
              GRANTED_LOGIN: [SELF, user]
          delete: scripts/access.sh
