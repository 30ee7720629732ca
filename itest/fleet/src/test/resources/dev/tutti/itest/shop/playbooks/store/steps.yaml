- set_stats:
    data:
      types: "{{ [listen + 1, ratio * 3, not open, code, aisles[1], staff.ann, host_address, ansible_facts.system] }}"
      beside: "{{ folder.stdout_lines + [prices.stdout] }}"
      listening: ["{{ listen }}", 8443]
      limits: {queue: {length: 5}}
      motto: "Grüße\\n\nand \"more\""
      version: 1
      no_such_attribute: ignored
