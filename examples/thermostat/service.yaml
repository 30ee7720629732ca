tosca_definitions_version: tosca_simple_yaml_1_3
description: A sensor reports the temperature, and the gateway switches the heater by itself.

node_types:
  Thermometer:
    derived_from: tutti.nodes.Device
    attributes:
      temperature:
        type: float
        constraints: [in_range: [-40, 85]]
        metadata: {unit: °C}
  Heater:
    derived_from: tutti.nodes.Device
    properties:
      heating: {type: boolean, default: false}

topology_template:
  node_templates:
    sensor: {type: Thermometer}
    heater: {type: Heater}

  policies:
    - thermostat:
        type: tosca.policies.Root
        targets: [sensor, heater]
        triggers:
          cold:
            event: Twin.reading
            target_filter: {node: sensor}
            condition: [temperature: [less_than: 19]]
            action:
              - call_operation: {operation: Twin.set, inputs: {heating: true}}
          warm:
            event: Twin.reading
            target_filter: {node: sensor}
            condition: [temperature: [greater_than: 21]]
            action:
              - call_operation: {operation: Twin.set, inputs: {heating: false}}

  outputs:
    temperature: {value: {get_attribute: [sensor, temperature]}}
    measured: {value: {get_attribute: [sensor, reported_at, temperature]}}
    heating: {value: {get_attribute: [heater, heating]}}
