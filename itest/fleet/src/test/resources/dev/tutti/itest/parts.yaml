tosca_definitions_version: tosca_simple_yaml_1_3

dsl_definitions:
  image: &image {VALUE: {type: string, value: {get_property: [SELF, image]}}}
  setting: &setting {VALUE: {type: string, value: {get_property: [SELF, setting]}}}
  source: &source {VALUE: {type: string, value: {get_attribute: [SOURCE, address]}}}
  target: &target {VALUE: {type: string, value: {get_attribute: [TARGET, address]}}}

node_types:
  Part:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      image: {type: string, default: v1}
      setting: {type: string, default: s1}
      account: {type: map, required: false}
    attributes:
      address: {type: string}
      token: {type: string}
      login: {type: map}
    capabilities:
      endpoint: tosca.capabilities.Endpoint
    requirements:
      - peer:
          capability: tosca.capabilities.Endpoint
          relationship: tosca.relationships.ConnectsTo
          occurrences: [0, UNBOUNDED]
    interfaces:
      Standard:
        operations:
          create: {implementation: step.sh, inputs: *image}
          configure: {implementation: step.sh, inputs: *setting}
          start: {implementation: step.sh, outputs: {address: [SELF, address]}}
          stop: {implementation: step.sh, inputs: *setting}
          delete: {implementation: step.sh, inputs: *image}

  CheckedPart:
    derived_from: Part
    interfaces:
      Health:
        type: tutti.interfaces.Health
        operations:
          check: step.sh

relationship_types:
  Woven:
    derived_from: tosca.relationships.ConnectsTo
    interfaces:
      Configure:
        operations:
          pre_configure_source: step.sh
          pre_configure_target: step.sh
          post_configure_source: step.sh
          post_configure_target: step.sh
          add_target: {implementation: step.sh, inputs: *target}
          remove_target: {implementation: step.sh, inputs: *target}
          add_source: {implementation: step.sh, inputs: *source}
          remove_source: {implementation: step.sh, inputs: *source}

  Following:
    derived_from: tosca.relationships.ConnectsTo
    interfaces:
      Configure:
        operations:
          add_target: {implementation: step.sh, inputs: *target}
          target_changed: {implementation: step.sh, inputs: *target}

  Mount:
    derived_from: tosca.relationships.DependsOn
    interfaces:
      Standard:
        type: tosca.interfaces.node.lifecycle.Standard
        inputs: {VALUE: {type: string, default: mount}}
        operations: {create: step.sh, delete: step.sh}

  Tunnel:
    derived_from: tosca.relationships.ConnectsTo
    interfaces:
      Standard:
        type: tosca.interfaces.node.lifecycle.Standard
        inputs: {VALUE: {type: string, default: tunnel}}
        operations: {create: step.sh, delete: step.sh}
