//! The messages of `onnx.proto` that a plain graph needs, with that file's field numbers.
//!
//! It is a proto2 file, where a field that is zero differs from one that is absent. Hence `required`.

use prost::Message;

/// The element types in use, numbered as in `TensorProto.DataType`.
#[derive(Clone, Copy)]
pub(crate) enum Element {
    Float32 = 1,
    Int32 = 6,
    Int64 = 7,
}

impl Element {
    pub fn name(self) -> &'static str {
        match self {
            Element::Float32 => "float32",
            Element::Int32 => "int32",
            Element::Int64 => "int64",
        }
    }
}

#[derive(Message)]
pub(crate) struct Model {
    #[prost(int64, tag = 1)]
    pub ir_version: i64,
    #[prost(string, tag = 2)]
    pub producer_name: String,
    #[prost(string, tag = 3)]
    pub producer_version: String,
    #[prost(string, tag = 6)]
    pub doc_string: String,
    #[prost(message, required, tag = 7)]
    pub graph: Graph,
    #[prost(message, repeated, tag = 8)]
    pub opset_import: Vec<OperatorSet>,
}

#[derive(Message)]
pub(crate) struct OperatorSet {
    /// Empty for the standard operators.
    #[prost(string, required, tag = 1)]
    pub domain: String,
    #[prost(int64, tag = 2)]
    pub version: i64,
}

#[derive(Message)]
pub(crate) struct Graph {
    #[prost(message, repeated, tag = 1)]
    pub node: Vec<Node>,
    #[prost(string, tag = 2)]
    pub name: String,
    #[prost(message, repeated, tag = 5)]
    pub initializer: Vec<Tensor>,
    #[prost(message, repeated, tag = 11)]
    pub input: Vec<ValueInfo>,
    #[prost(message, repeated, tag = 12)]
    pub output: Vec<ValueInfo>,
}

#[derive(Message)]
pub(crate) struct Node {
    #[prost(string, repeated, tag = 1)]
    pub input: Vec<String>,
    #[prost(string, repeated, tag = 2)]
    pub output: Vec<String>,
    #[prost(string, tag = 3)]
    pub name: String,
    #[prost(string, tag = 4)]
    pub op_type: String,
    #[prost(message, repeated, tag = 5)]
    pub attribute: Vec<Attribute>,
}

#[derive(Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(int64, optional, tag = 3)]
    i: Option<i64>,
    #[prost(int64, repeated, packed = "false", tag = 8)]
    ints: Vec<i64>,
    #[prost(int32, tag = 20)]
    r#type: i32,
}

impl Attribute {
    pub fn integer(name: &str, value: i64) -> Attribute {
        const INT: i32 = 2;
        Attribute { name: name.into(), i: Some(value), ints: Vec::new(), r#type: INT }
    }

    pub fn integers(name: &str, values: &[i64]) -> Attribute {
        const INTS: i32 = 7;
        Attribute { name: name.into(), i: None, ints: values.to_vec(), r#type: INTS }
    }
}

#[derive(Message)]
pub(crate) struct Tensor {
    #[prost(int64, repeated, packed = "false", tag = 1)]
    pub dims: Vec<i64>,
    #[prost(int32, tag = 2)]
    pub data_type: i32,
    #[prost(string, tag = 8)]
    pub name: String,
    /// Little-endian, in row-major order.
    #[prost(bytes = "vec", tag = 9)]
    pub raw_data: Vec<u8>,
}

#[derive(Message)]
pub(crate) struct ValueInfo {
    #[prost(string, tag = 1)]
    name: String,
    #[prost(message, required, tag = 2)]
    r#type: Type,
    #[prost(string, tag = 3)]
    doc_string: String,
}

impl ValueInfo {
    pub fn new(name: &str, element: Element, dim: Vec<Dimension>, doc_string: &str) -> ValueInfo {
        let tensor_type = TensorType { elem_type: element as i32, shape: TensorShape { dim } };
        ValueInfo { name: name.into(), r#type: Type { tensor_type }, doc_string: doc_string.into() }
    }
}

#[derive(Message)]
struct Type {
    #[prost(message, required, tag = 1)]
    tensor_type: TensorType,
}

#[derive(Message)]
struct TensorType {
    #[prost(int32, tag = 1)]
    elem_type: i32,
    #[prost(message, required, tag = 2)]
    shape: TensorShape,
}

#[derive(Message)]
struct TensorShape {
    #[prost(message, repeated, tag = 1)]
    dim: Vec<Dimension>,
}

/// Has one of its two fields.
#[derive(Message)]
pub(crate) struct Dimension {
    #[prost(int64, optional, tag = 1)]
    pub dim_value: Option<i64>,
    #[prost(string, optional, tag = 2)]
    pub dim_param: Option<String>,
}
