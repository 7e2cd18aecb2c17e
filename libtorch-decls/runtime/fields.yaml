# For a binding whose models are structs, classes or records of fields.
header: functions/fields.h

functions:
  - func: field_key(str field) -> str
    doc: returns the key that a field has in a state dict, such as q_proj for QProj or qProj.
