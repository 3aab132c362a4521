package dev.tend.world.etcd.data;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.List;

/** A protobuf message that is read by the numbers of its fields. The other fields are kept. */
record ProtobufMessage(UnknownFieldSet fields) {
  static ProtobufMessage parse(ByteString bytes) throws InvalidProtocolBufferException {
    return new ProtobufMessage(UnknownFieldSet.parseFrom(bytes));
  }

  long number(int field) {
    List<Long> values = fields.getField(field).getVarintList();
    return values.isEmpty() ? 0 : values.getLast();
  }

  ByteString bytes(int field) {
    List<ByteString> values = fields.getField(field).getLengthDelimitedList();
    return values.isEmpty() ? ByteString.EMPTY : values.getLast();
  }

  ProtobufMessage with(int field, long value) {
    return with(field, UnknownFieldSet.Field.newBuilder().addVarint(value));
  }

  ProtobufMessage with(int field, ByteString value) {
    return with(field, UnknownFieldSet.Field.newBuilder().addLengthDelimited(value));
  }

  private ProtobufMessage with(int field, UnknownFieldSet.Field.Builder value) {
    return new ProtobufMessage(fields.toBuilder().addField(field, value.build()).build());
  }

  ByteString encode() {
    return fields.toByteString();
  }
}
