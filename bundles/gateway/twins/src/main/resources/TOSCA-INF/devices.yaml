tosca_definitions_version: tosca_simple_yaml_1_3
description: Devices behind a gateway, whose mappers speak on KubeEdge's event bus.

artifact_types:
  tutti.artifacts.Twin:
    derived_from: tutti.artifacts.Feed

interface_types:
  tutti.interfaces.Twin:
    derived_from: tosca.interfaces.Root
    operations:
      set:
        description: Sets wanted values on the gateway. Each input is named after a read-write value.
    notifications:
      reading:
        description: The device has reported a value, or its state.

node_types:
  tutti.nodes.Device:
    derived_from: tosca.nodes.Root
    description: >-
      Derive a type for each model of device. Its properties are read-write values, and its attributes read-only ones.
    metadata:
      mirrored_by: Twin.reading
    properties:
      device_id:
        type: string
        required: false
        description: What its mapper calls it, as name or namespace/name. By default, the node's name.
        constraints:
          - pattern: '[A-Za-z0-9_.:@-]+(/[A-Za-z0-9_.:@-]+)?'
          - max_length: 128
      details:
        type: map
        entry_schema: string
        required: false
        description: What its mapper needs to know, such as an address. It gets them as the device's attributes.
      overrides:
        type: map
        required: false
        description: Only `tutti twin set` gives this a value.
    attributes:
      device_state: {type: string, description: "unknown, online, offline, ok or unhealthy."}
      reported_at: {type: map, entry_schema: timestamp, description: When each value was last reported.}
      twin: {type: map, description: "All of this, with the wanted values."}
    interfaces:
      Standard:
        operations:
          create:
            implementation:
              primary: {type: tutti.artifacts.Twin, file: claim}
            inputs:
              device_id: {type: string, required: false, value: {get_property: [SELF, device_id]}}
      Twin:
        type: tutti.interfaces.Twin
        operations:
          set:
            implementation:
              primary: {type: tutti.artifacts.Twin, file: set}
        notifications:
          reading:
            implementation:
              primary: {type: tutti.artifacts.Twin, file: mirror}
            inputs:
              device_id: {type: string, required: false, value: {get_property: [SELF, device_id]}}
              details: {type: map, required: false, value: {get_property: [SELF, details]}}
              overrides: {type: map, required: false, value: {get_property: [SELF, overrides]}}
            outputs:
              device_state: [SELF, device_state]
              reported_at: [SELF, reported_at]
              twin: [SELF, twin]
