# The normative types of TOSCA Simple Profile 1.3, sections 5 and 8.5.
# Where the standard's table makes a property optional and its listing does not, the table holds.
# The valid_source_types of the host capabilities are left out: models host their own types on these nodes.
tosca_definitions_version: tosca_simple_yaml_1_3

dsl_definitions:
  text: &text {type: string, required: false}
  number: &number {type: integer, required: false}
  texts: &texts {type: list, entry_schema: string, required: false}
  port: &port {type: tosca.datatypes.network.PortDef, required: false}
  ports: &ports {type: range, required: false, constraints: [in_range: [1, 65535]]}
  size: &size {type: scalar-unit.size, required: false, constraints: [greater_or_equal: 0 MB]}
  credential: &credential {type: tosca.datatypes.Credential, required: false}
  identity: &identity
    tosca_id: {type: string}
    tosca_name: {type: string}
    state: {type: string}
  hosted: &hosted {capability: tosca.capabilities.Compute, relationship: tosca.relationships.HostedOn}

data_types: # 5.3
  tosca.datatypes.Root: {}
  tosca.datatypes.json: {derived_from: string}
  tosca.datatypes.xml: {derived_from: string}
  tosca.datatypes.Credential:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: *text
      token_type: {type: string, default: password}
      token: {type: string}
      keys: {type: map, entry_schema: string, required: false}
      user: *text
  tosca.datatypes.TimeInterval:
    derived_from: tosca.datatypes.Root
    properties: {start_time: {type: timestamp}, end_time: {type: timestamp}}
  tosca.datatypes.network.NetworkInfo:
    derived_from: tosca.datatypes.Root
    properties: {network_name: *text, network_id: *text, addresses: *texts}
  tosca.datatypes.network.PortInfo:
    derived_from: tosca.datatypes.Root
    properties: {port_name: *text, port_id: *text, network_id: *text, mac_address: *text, addresses: *texts}
  tosca.datatypes.network.PortDef: {derived_from: integer, constraints: [in_range: [1, 65535]]}
  tosca.datatypes.network.PortSpec:
    derived_from: tosca.datatypes.Root
    properties:
      protocol: {type: string, default: tcp, constraints: [valid_values: [udp, tcp, igmp]]}
      target: *port
      target_range: *ports
      source: *port
      source_range: *ports

artifact_types: # 5.4
  tosca.artifacts.Root: {}
  tosca.artifacts.File: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Deployment.Image: {derived_from: tosca.artifacts.Deployment}
  tosca.artifacts.Deployment.Image.VM: {derived_from: tosca.artifacts.Deployment.Image}
  tosca.artifacts.Deployment.Image.Container.Docker: {derived_from: tosca.artifacts.Deployment.Image} # 9.1.1
  tosca.artifacts.Deployment.Image.VM.ISO: # 9.1.2
    {derived_from: tosca.artifacts.Deployment.Image.VM, mime_type: application/octet-stream, file_ext: [iso]}
  tosca.artifacts.Deployment.Image.VM.QCOW2: # 9.1.3
    {derived_from: tosca.artifacts.Deployment.Image.VM, mime_type: application/octet-stream, file_ext: [qcow2]}
  tosca.artifacts.Implementation: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.Implementation.Bash:
    {derived_from: tosca.artifacts.Implementation, mime_type: application/x-sh, file_ext: [sh]}
  tosca.artifacts.Implementation.Python:
    {derived_from: tosca.artifacts.Implementation, mime_type: application/x-python, file_ext: [py]}
  tosca.artifacts.template: {derived_from: tosca.artifacts.Root}
  tosca.artifacts.template.Jinja2: {derived_from: tosca.artifacts.template} # 9.1.4
  tosca.artifacts.template.Twig: {derived_from: tosca.artifacts.template} # 9.1.5

capability_types: # 5.5, 8.5.3
  tosca.capabilities.Root: {}
  tosca.capabilities.Node: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Container: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Container.Docker: # 9.2.1
    derived_from: tosca.capabilities.Container
    properties:
      version: {type: list, entry_schema: version, required: false}
      publish_all: {type: boolean, required: false, default: false}
      publish_ports: &specs {type: list, entry_schema: tosca.datatypes.network.PortSpec, required: false}
      expose_ports: *specs
      volumes: *texts
      host_id: *text
      volume_id: *text
  tosca.capabilities.Attachment: {derived_from: tosca.capabilities.Root}
  tosca.capabilities.Network: {derived_from: tosca.capabilities.Root, properties: {name: *text}}
  tosca.capabilities.Storage: {derived_from: tosca.capabilities.Root, properties: {name: *text}}
  tosca.capabilities.Compute:
    derived_from: tosca.capabilities.Container
    properties:
      name: *text
      num_cpus: {type: integer, required: false, constraints: [greater_or_equal: 1]}
      cpu_frequency: {type: scalar-unit.frequency, required: false, constraints: [greater_or_equal: 0.1 GHz]}
      disk_size: *size
      mem_size: *size
  tosca.capabilities.Endpoint:
    derived_from: tosca.capabilities.Root
    properties:
      protocol: {type: string, default: tcp}
      port: *port
      secure: {type: boolean, required: false, default: false}
      url_path: *text
      port_name: *text
      network_name: {type: string, required: false, default: PRIVATE}
      initiator: {type: string, required: false, default: source, constraints: [valid_values: [source, target, peer]]}
      ports: {type: map, entry_schema: tosca.datatypes.network.PortSpec, required: false, constraints: [min_length: 1]}
    attributes:
      ip_address: {type: string}
  tosca.capabilities.Endpoint.Public:
    derived_from: tosca.capabilities.Endpoint
    properties:
      network_name: {default: PUBLIC, constraints: [equal: PUBLIC]}
      floating: {type: boolean, default: false}
      dns_name: *text
  tosca.capabilities.Endpoint.Admin:
    derived_from: tosca.capabilities.Endpoint
    properties:
      secure: {default: true, constraints: [equal: true]}
  tosca.capabilities.Endpoint.Database: {derived_from: tosca.capabilities.Endpoint}
  tosca.capabilities.OperatingSystem:
    derived_from: tosca.capabilities.Root
    properties: {architecture: *text, type: *text, distribution: *text, version: {type: version, required: false}}
  tosca.capabilities.Scalable:
    derived_from: tosca.capabilities.Root
    properties:
      min_instances: {type: integer, default: 1}
      max_instances: {type: integer, default: 1}
      default_instances: *number
  tosca.capabilities.network.Bindable: {derived_from: tosca.capabilities.Node}
  tosca.capabilities.network.Linkable: {derived_from: tosca.capabilities.Node}

interface_types: # 5.8
  tosca.interfaces.Root: {}
  tosca.interfaces.node.lifecycle.Standard:
    derived_from: tosca.interfaces.Root
    operations: {create: {}, configure: {}, start: {}, stop: {}, delete: {}}
  tosca.interfaces.relationship.Configure:
    derived_from: tosca.interfaces.Root
    operations:
      pre_configure_source: {}
      pre_configure_target: {}
      post_configure_source: {}
      post_configure_target: {}
      add_target: {}
      add_source: {}
      target_changed: {}
      remove_target: {}
      remove_source: {}

relationship_types: # 5.7, 8.5.4, 8.5.5
  tosca.relationships.Root:
    attributes: *identity
    interfaces: {Configure: {type: tosca.interfaces.relationship.Configure}}
  tosca.relationships.DependsOn: {derived_from: tosca.relationships.Root, valid_target_types: [tosca.capabilities.Node]}
  tosca.relationships.HostedOn:
    {derived_from: tosca.relationships.Root, valid_target_types: [tosca.capabilities.Container]}
  tosca.relationships.ConnectsTo:
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Endpoint]
    properties: {credential: *credential}
  tosca.relationships.AttachesTo:
    derived_from: tosca.relationships.Root
    valid_target_types: [tosca.capabilities.Attachment]
    properties:
      location: {type: string, constraints: [min_length: 1]}
      device: *text
  tosca.relationships.RoutesTo: {derived_from: tosca.relationships.ConnectsTo}
  tosca.relationships.network.LinksTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Linkable]}
  tosca.relationships.network.BindsTo:
    {derived_from: tosca.relationships.DependsOn, valid_target_types: [tosca.capabilities.network.Bindable]}

node_types: # 5.9, 8.5.1, 8.5.2
  tosca.nodes.Root:
    attributes: *identity
    capabilities: {feature: tosca.capabilities.Node}
    requirements:
      - dependency:
          {capability: tosca.capabilities.Node, node: tosca.nodes.Root, relationship: tosca.relationships.DependsOn}
    interfaces: {Standard: {type: tosca.interfaces.node.lifecycle.Standard}}
  tosca.nodes.Abstract.Compute: {derived_from: tosca.nodes.Root, capabilities: {host: tosca.capabilities.Compute}}
  tosca.nodes.Compute:
    derived_from: tosca.nodes.Abstract.Compute
    attributes:
      private_address: {type: string}
      public_address: {type: string}
      networks: {type: map, entry_schema: tosca.datatypes.network.NetworkInfo}
      ports: {type: map, entry_schema: tosca.datatypes.network.PortInfo}
    capabilities:
      endpoint: tosca.capabilities.Endpoint.Admin
      os: tosca.capabilities.OperatingSystem
      scalable: tosca.capabilities.Scalable
      binding: tosca.capabilities.network.Bindable
    requirements:
      - local_storage:
          capability: tosca.capabilities.Attachment
          node: tosca.nodes.Storage.BlockStorage
          relationship: tosca.relationships.AttachesTo
  tosca.nodes.SoftwareComponent:
    derived_from: tosca.nodes.Root
    properties: {component_version: {type: version, required: false}, admin_credential: *credential}
    requirements: [host: {<<: *hosted, node: tosca.nodes.Compute}]
  tosca.nodes.WebServer:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities:
      data_endpoint: tosca.capabilities.Endpoint
      admin_endpoint: tosca.capabilities.Endpoint.Admin
      host: tosca.capabilities.Compute
  tosca.nodes.WebApplication:
    derived_from: tosca.nodes.Root
    properties: {context_root: *text}
    capabilities: {app_endpoint: tosca.capabilities.Endpoint}
    requirements: [host: {<<: *hosted, node: tosca.nodes.WebServer}]
  tosca.nodes.DBMS:
    derived_from: tosca.nodes.SoftwareComponent
    properties: {root_password: *text, port: *number}
    capabilities: {host: tosca.capabilities.Compute}
  tosca.nodes.Database:
    derived_from: tosca.nodes.Root
    properties: {name: {type: string}, port: *number, user: *text, password: *text}
    capabilities: {database_endpoint: tosca.capabilities.Endpoint.Database}
    requirements: [host: {<<: *hosted, node: tosca.nodes.DBMS}]
  tosca.nodes.Abstract.Storage:
    derived_from: tosca.nodes.Root
    properties: {name: {type: string}, size: {<<: *size, default: 0 MB}}
  tosca.nodes.Storage.ObjectStorage:
    derived_from: tosca.nodes.Abstract.Storage
    properties: {maxsize: *size}
    capabilities: {storage_endpoint: tosca.capabilities.Endpoint}
  tosca.nodes.Storage.BlockStorage:
    derived_from: tosca.nodes.Abstract.Storage
    # Before 1.2 it had no name, and the standard's examples still give it none.
    properties: {name: *text, volume_id: *text, snapshot_id: *text}
    capabilities: {attachment: tosca.capabilities.Attachment}
  tosca.nodes.Container.Runtime:
    derived_from: tosca.nodes.SoftwareComponent
    capabilities: {host: tosca.capabilities.Compute, scalable: tosca.capabilities.Scalable}
  tosca.nodes.Container.Application:
    derived_from: tosca.nodes.Root
    requirements:
      - host: {<<: *hosted, node: tosca.nodes.Container.Runtime}
      - storage: tosca.capabilities.Storage
      - network: tosca.capabilities.Endpoint
  tosca.nodes.Container.Application.Docker: {derived_from: tosca.nodes.Container.Application} # 9.3.6
  tosca.nodes.LoadBalancer:
    derived_from: tosca.nodes.Root
    properties: {algorithm: *text}
    capabilities: {client: tosca.capabilities.Endpoint.Public}
    requirements: [application: {capability: tosca.capabilities.Endpoint, relationship: tosca.relationships.RoutesTo}]
  tosca.nodes.network.Network:
    derived_from: tosca.nodes.Root
    properties:
      ip_version: {type: integer, required: false, default: 4, constraints: [valid_values: [4, 6]]}
      cidr: *text
      start_ip: *text
      end_ip: *text
      gateway_ip: *text
      network_name: *text
      network_id: *text
      segmentation_id: *text
      network_type: *text
      physical_network: *text
      dhcp_enabled: {type: boolean, required: false, default: true}
    capabilities: {link: tosca.capabilities.network.Linkable}
  tosca.nodes.network.Port:
    derived_from: tosca.nodes.Root
    properties:
      ip_address: *text
      order: {type: integer, default: 0, constraints: [greater_or_equal: 0]}
      is_default: {type: boolean, required: false, default: false}
      ip_range_start: *text
      ip_range_end: *text
    requirements:
      - link: {capability: tosca.capabilities.network.Linkable, relationship: tosca.relationships.network.LinksTo}
      - binding: {capability: tosca.capabilities.network.Bindable, relationship: tosca.relationships.network.BindsTo}

group_types: # 5.10
  tosca.groups.Root: {}

policy_types: # 5.11
  tosca.policies.Root: {}
  tosca.policies.Placement: {derived_from: tosca.policies.Root}
  tosca.policies.Scaling: {derived_from: tosca.policies.Root}
  tosca.policies.Update: {derived_from: tosca.policies.Root}
  tosca.policies.Performance: {derived_from: tosca.policies.Root}
