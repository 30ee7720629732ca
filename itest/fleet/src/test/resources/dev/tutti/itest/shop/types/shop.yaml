tosca_definitions_version: tosca_simple_yaml_1_3

artifact_types:
  shop.Play: {derived_from: tosca.artifacts.Implementation}

node_types:
  shop.Store:
    derived_from: tosca.nodes.SoftwareComponent
    properties:
      port: {type: integer, default: 8080}
      motto: {type: string, default: none}
    attributes:
      types: {type: list}
      beside: {type: list}
      ports: {type: list, entry_schema: integer}
      limits: {type: map}
      version: {type: integer}
      first_customer: {type: string}
    capabilities:
      endpoint: tosca.capabilities.Endpoint
    interfaces:
      Standard:
        operations:
          create:
            implementation:
              primary: ../playbooks/store/create.yaml
              dependencies: [../playbooks/store/steps.yaml]
            inputs:
              listen: {type: integer, default: {get_property: [SELF, port]}}
              ratio: {type: float, default: 0.5}
              open: {type: boolean, default: false}
              code: {type: string, default: "007"}
              aisles: {type: list, default: [1, 2]}
              staff: {type: map, default: {ann: 1}}
              host_address: {type: string, default: {get_attribute: [HOST, private_address]}}
              price_list: {type: string, default: {get_artifact: [SELF, prices]}}
            outputs:
              listening: [SELF, ports]
              version: [SELF, version]
          start:
            implementation:
              primary: {type: shop.Play, file: ../playbooks/store/start.yml}
              dependencies: [../playbooks/till/steps.yaml]

  shop.Till:
    derived_from: tosca.nodes.SoftwareComponent
    attributes:
      name: {type: string, default: unnamed}
      receipt: {type: string}
    requirements:
      - store: {capability: tosca.capabilities.Endpoint, relationship: shop.SellsFrom}
    interfaces:
      Standard:
        operations:
          create: ../playbooks/till/create.yaml

relationship_types:
  shop.SellsFrom:
    derived_from: tosca.relationships.ConnectsTo
    interfaces:
      Configure:
        operations:
          pre_configure_target:
            implementation: ../playbooks/link/create.yaml
            inputs: {told: {type: string, default: {get_attribute: [SOURCE, name]}}}
            outputs: {heard: [TARGET, first_customer]}
          post_configure_source:
            implementation: ../playbooks/link/create.yaml
            inputs: {told: {type: string, default: {get_attribute: [TARGET, motto]}}}
            outputs: {heard: [SOURCE, receipt]}
