apiVersion: v1
kind: List
metadata:
  resourceVersion: ""
items:
  - apiVersion: devices.kubeedge.io/v1beta1
    kind: Device
    metadata:
      creationTimestamp: "2026-03-02T09:15:00Z"
      generation: 4
      name: pump-1
      namespace: cellar
    spec:
      deviceModelRef:
        name: pump
      nodeName: a
      properties:
        - desired:
            value: "T"
          name: running
          reportToCloud: true
          visitors:
            configData:
              node: ns=2;i=5
            protocolName: opcua
        - desired:
            value: "9000"
          name: flow
      protocol:
        configData:
          password: not-for-the-model
          proxy: socks5://plc:not-for-the-model@example.org
          token: {value: not-for-the-model}
          url: opc.tcp://plc.example.org:4840
        protocolName: opcua
    status: {}
  - apiVersion: devices.kubeedge.io/v1beta1
    kind: DeviceModel
    metadata:
      name: pump
      namespace: cellar
    spec:
      properties:
        - accessMode: ReadWrite
          name: running
          type: BOOLEAN
        - accessMode: ReadWrite
          maximum: "120.5"
          minimum: "0"
          name: flow
          type: FLOAT
          unit: l/min
        - accessMode: ReadOnly
          name: camera
          type: STREAM
      protocol: opcua
