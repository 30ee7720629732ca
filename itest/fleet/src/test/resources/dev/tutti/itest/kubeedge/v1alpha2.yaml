apiVersion: devices.kubeedge.io/v1alpha2
kind: DeviceModel
metadata:
  name: cold-room
  namespace: default
spec:
  properties:
    - name: air-temperature
      description: "Measured at the door: the warmest place"
      type:
        double:
          accessMode: ReadOnly
          minimum: -30.5
          maximum: 40
          unit: °C
    - name: fan.speed
      type:
        int:
          accessMode: ReadWrite
          defaultValue: 2
          maximum: 5
    - name: defrost
      type:
        string:
          accessMode: ReadWrite
          defaultValue: "OFF"
---
apiVersion: devices.kubeedge.io/v1alpha2
kind: Device
metadata:
  name: cold-room-01
  labels:
    aisle: "07"
spec:
  deviceModelRef:
    name: cold-room
  protocol:
    modbus:
      slaveID: 3
  propertyVisitors:
    - propertyName: air-temperature
      modbus:
        register: InputRegister
        offset: 12
  nodeSelector:
    nodeSelectorTerms:
      - matchExpressions:
          - key: ""
            operator: In
            values:
              - a
status:
  twins:
    - propertyName: fan.speed
      desired:
        metadata:
          type: int
        value: "4"
