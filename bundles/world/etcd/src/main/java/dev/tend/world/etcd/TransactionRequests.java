package dev.tend.world.etcd;

import com.google.protobuf.ByteString;
import dev.tend.api.world.Store;
import io.etcd.jetcd.api.Compare;
import io.etcd.jetcd.api.DeleteRangeRequest;
import io.etcd.jetcd.api.PutRequest;
import io.etcd.jetcd.api.RequestOp;
import io.etcd.jetcd.api.TxnRequest;
import java.util.List;

/** Translates a store's conditions and writes into an etcd transaction. */
final class TransactionRequests {
  private TransactionRequests() {}

  static TxnRequest of(List<Store.Condition> conditions, List<Store.Write> writes) {
    TxnRequest.Builder request = TxnRequest.newBuilder();
    for (Store.Condition condition : conditions) {
      request.addCompare(
          Compare.newBuilder()
              .setKey(ByteString.copyFromUtf8(condition.key()))
              .setTarget(Compare.CompareTarget.MOD)
              .setResult(Compare.CompareResult.EQUAL)
              .setModRevision(condition.revision()));
    }
    writes.forEach(write -> request.addSuccess(operation(write)));
    return request.build();
  }

  private static RequestOp.Builder operation(Store.Write write) {
    RequestOp.Builder operation = RequestOp.newBuilder();
    return switch (write) {
      case Store.Put put ->
          operation.setRequestPut(
              PutRequest.newBuilder()
                  .setKey(ByteString.copyFromUtf8(put.key()))
                  .setValue(ByteString.copyFrom(put.value().toArray()))
                  .setLease(put.lease()));
      case Store.Delete delete ->
          operation.setRequestDeleteRange(
              DeleteRangeRequest.newBuilder().setKey(ByteString.copyFromUtf8(delete.key())));
      case Store.DeleteAll all ->
          operation.setRequestDeleteRange(
              DeleteRangeRequest.newBuilder()
                  .setKey(KeyRangeReader.start(all.prefix()))
                  .setRangeEnd(KeyRangeReader.end(all.prefix())));
    };
  }
}
