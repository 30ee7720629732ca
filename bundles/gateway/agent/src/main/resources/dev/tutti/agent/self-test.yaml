# A subgraph of the usual shape: one node sets an attribute, and another waits for it and reads it.
tosca_definitions_version: tosca_2_0
artifact_types:
  Script: {}
capability_types:
  Node: {}
interface_types:
  Standard: {operations: {create: {}, start: {}}}
relationship_types:
  DependsOn: {attributes: {tosca_name: {type: string}}}
node_types:
  Root: {}
  Part:
    derived_from: Root
    properties: {label: {type: string, required: false}}
    attributes: {address: {type: string}}
    capabilities: {feature: Node}
    interfaces: {Standard: {type: Standard}}
    requirements: [dependency: {capability: Node, relationship: DependsOn}]
group_types:
  AgentGroupDefinition: {}
policy_types:
  tutti.policies.Subgraph: {properties: {digests: {type: map}}}
service_template:
  node_templates:
    server:
      type: Part
      properties: {label: "one"}
      interfaces: &operations
        Standard:
          operations:
            create:
              implementation: {primary: {type: Script, file: step.sh}}
              inputs: {LABEL: {$get_property: [SELF, label]}}
            start:
              implementation: step.sh
              outputs: {address: [SELF, address]}
    client:
      type: Part
      properties: {label: {$concat: ["at ", {$get_attribute: [server, address]}]}}
      requirements:
        - dependency: server
      interfaces: *operations
  groups:
    agent: {type: AgentGroupDefinition, members: [server, client]}
  policies:
    - tutti.subgraph: {type: tutti.policies.Subgraph, properties: {digests: {step.sh: none}}}
