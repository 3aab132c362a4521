package dev.tend.world.etcd.data;

import com.google.protobuf.ByteString;
import com.google.protobuf.InvalidProtocolBufferException;
import com.google.protobuf.UnknownFieldSet;
import java.util.List;

/** A protobuf message that is read by the numbers of its fields. The other fields are kept. */
record Message(UnknownFieldSet fields) {
  static Message parse(ByteString bytes) throws InvalidProtocolBufferException {
    return new Message(UnknownFieldSet.parseFrom(bytes));
  }

  long number(int field) {
    List<Long> values = fields.getField(field).getVarintList();
    return values.isEmpty() ? 0 : values.getLast();
  }

  ByteString bytes(int field) {
    List<ByteString> values = fields.getField(field).getLengthDelimitedList();
    return values.isEmpty() ? ByteString.EMPTY : values.getLast();
  }

  Message with(int field, long value) {
    return with(field, UnknownFieldSet.Field.newBuilder().addVarint(value));
  }

  Message with(int field, ByteString value) {
    return with(field, UnknownFieldSet.Field.newBuilder().addLengthDelimited(value));
  }

  private Message with(int field, UnknownFieldSet.Field.Builder value) {
    return new Message(fields.toBuilder().addField(field, value.build()).build());
  }

  ByteString encode() {
    return fields.toByteString();
  }
}
