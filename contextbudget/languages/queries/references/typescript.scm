(type_identifier) @identifier.type
[
  (function_signature) (method_signature) (abstract_method_signature) (function_type) (call_signature)
  (construct_signature) (type_alias_declaration)
] @scope.function

;; Declarations
[
  (abstract_class_declaration name: (_) @name) (interface_declaration name: (_) @name)
  (enum_declaration name: (_) @name) (object_type)
] @class
[
  (class_declaration (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
  (abstract_class_declaration (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
  (class (class_heritage [(extends_clause value: (_) @base) (implements_clause (_) @base)]))
  (interface_declaration (extends_type_clause type: (_) @base))
  (type_parameter constraint: (constraint (_) @base))
  ; An index signature gives members that nothing declares, as a library's base class does.
  (interface_declaration body: (interface_body (index_signature) @base))
] @detail
(internal_module name: (identifier) @name) @module
(type_alias_declaration name: (_) @name value: (_) @type) @alias
(type_parameter name: (_) @name) @generic
[
  (function_signature name: (_) @name parameters: (_) @parameters)
  (method_signature name: (_) @name parameters: (_) @parameters)
  (abstract_method_signature name: (_) @name parameters: (_) @parameters)
  (public_field_definition name: (_) @name value: (arrow_function parameters: (_) @parameters body: (_) @body))
] @function
[
  (function_declaration return_type: (_) @type) (function_signature return_type: (_) @type)
  (method_definition return_type: (_) @type) (method_signature return_type: (_) @type)
  (abstract_method_signature return_type: (_) @type) (variable_declarator value: (_ return_type: (_) @type))
  (variable_declarator type: (_) @type !value) (variable_declarator type: (_) @type value: (_ !parameters))
] @detail
(function_type parameters: (_) @parameters return_type: (_) @type) @function
(variable_declarator type: (_) @declared value: (_ body: (_))) @detail
(method_signature ["get" "set"] @property) @detail
(public_field_definition name: (_) @name type: (_)? @type value: (_)? @value) @field
(property_signature name: (_) @name type: (_)? @type) @field
[(enum_body name: (_) @name @variant) (enum_assignment name: (_) @name @variant)] @field
[
  (required_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)
  (optional_parameter [(accessibility_modifier) "readonly"] pattern: (_) @name type: (_)? @type)
] @field
(required_parameter pattern: [(this) @receiver (rest_pattern (_) @name) @rest (_) @name] type: (_)? @type value: (_)? @value @optional) @parameter
(optional_parameter pattern: (_) @name @optional type: (_)? @type) @parameter

(import_statement (import_require_clause (identifier) @alias @default source: (_) @from)) @import

;; Types
(this_type) @self
((predefined_type) @unknown (#any-of? @unknown "any" "unknown" "object"))
(literal_type [(null) (undefined)]) @literal.null
[(predefined_type) (literal_type)] @literal
(nested_type_identifier module: (_) @receiver name: (_) @name) @member
(nested_identifier object: (_) @receiver property: (_) @name) @member
((generic_type name: (_) @_wrapper type_arguments: (type_arguments . (_) @inner)) @same
  (#any-of? @_wrapper "Promise" "Partial" "Readonly" "Required" "NonNullable" "Omit" "Pick"))
(generic_type name: (_) @inner type_arguments: (type_arguments (_) @argument)) @applied
(array_type (_) @element) @list
(as_expression . (_) @inner "const") @same
(as_expression (_) @type .) @cast
[
  (type_annotation (_) @inner) (union_type (_) @inner) (intersection_type (_) @inner) (parenthesized_type (_) @inner)
  (readonly_type (_) @inner) (non_null_expression (_) @inner) (satisfies_expression . (_) @inner) (type_query (_) @inner)
] @same
