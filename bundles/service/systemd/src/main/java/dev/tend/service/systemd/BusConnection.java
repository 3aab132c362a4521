package dev.tend.service.systemd;

import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;
import org.freedesktop.dbus.DBusPath;
import org.freedesktop.dbus.connections.BusAddress;
import org.freedesktop.dbus.connections.SASL;
import org.freedesktop.dbus.connections.config.TransportConfig;
import org.freedesktop.dbus.connections.transports.AbstractTransport;
import org.freedesktop.dbus.exceptions.DBusException;
import org.freedesktop.dbus.exceptions.TransportConfigurationException;
import org.freedesktop.dbus.messages.DBusSignal;
import org.freedesktop.dbus.messages.Message;
import org.freedesktop.dbus.messages.MethodCall;
import org.freedesktop.dbus.messages.MethodReturn;
import org.freedesktop.dbus.transport.jre.NativeTransportProvider;
import org.freedesktop.dbus.types.Variant;

/**
 * One socket to a bus. It uses dbus-java's messages and not its proxies, which would try every
 * handler on each signal, and lose the order between a reply and the signals after it.
 */
final class BusConnection {
  /** Receives signals, on the thread that reads the socket. */
  interface SignalListener {
    void onSignal(String path, String member, List<?> values);
  }

  private final AbstractTransport transport;
  private final SignalListener listener;
  private final Map<Long, Consumer<BusReply>> pendingCalls = new ConcurrentHashMap<>();
  private final CountDownLatch closed = new CountDownLatch(1);

  /** Callers do not write themselves: an interrupt in a write would close the shared socket. */
  private final ExecutorService writer =
      Executors.newSingleThreadExecutor(Thread.ofVirtual().name("dbus-writer").factory());

  BusConnection(String address, SignalListener listener) throws IOException {
    this.listener = listener;
    BusAddress parsed = BusAddress.of(address);
    TransportConfig config = new TransportConfig(parsed);
    config.setServiceLoaderClassLoader(BusConnection.class.getClassLoader());
    config.getSaslConfig().setAuthMode(SASL.AUTH_EXTERNAL);
    config.getSaslConfig().setSaslUid(OptionalLong.of(Bus.ownUid()));
    try {
      transport = new NativeTransportProvider().createTransport(parsed, config);
    } catch (TransportConfigurationException e) {
      throw new IOException(e.getMessage(), e);
    }
    try {
      var _ = transport.connect();
    } catch (IOException e) {
      close();
      throw e;
    }
    Thread.ofVirtual().name("dbus-reader").start(this::read);
  }

  /** The receiver gets one reply, before any signal that follows it is delivered. */
  void send(BusCall call, Consumer<BusReply> receiver) {
    try {
      writer.execute(() -> write(call, receiver));
    } catch (RejectedExecutionException _) {
      receiver.accept(BusReply.DISCONNECTED);
    }
  }

  private void write(BusCall call, Consumer<BusReply> receiver) {
    Message message;
    try {
      message =
          transport
              .getMessageFactory()
              .createMethodCall(
                  call.destination(),
                  call.path(),
                  call.interfaceName(),
                  call.method(),
                  (byte) 0,
                  call.arguments().isEmpty() ? null : call.signature(),
                  call.arguments().toArray());
    } catch (DBusException | RuntimeException e) {
      receiver.accept(isOpen() ? new BusReply("InvalidArgs", List.of(e)) : BusReply.DISCONNECTED);
      return;
    }
    pendingCalls.put(message.getSerial(), receiver);
    try {
      transport.writeMessage(message);
    } catch (IOException | RuntimeException _) {
      close();
    }
  }

  private void read() {
    try {
      while (isOpen()) {
        Message message = transport.readMessage();
        if (message != null) {
          deliver(message);
        }
      }
    } catch (IOException | DBusException | RuntimeException _) {
      // Closing makes the owner open a new connection, whatever the cause was.
    } finally {
      close();
    }
  }

  private void deliver(Message message) throws DBusException {
    if (message instanceof DBusSignal) {
      // A signal that is addressed to us bypasses the match rules, so any user may have sent it.
      if (message.getDestination() == null) {
        listener.onSignal(message.getPath(), message.getName(), valuesOf(message));
      }
    } else if (!(message instanceof MethodCall)) {
      String name = message instanceof MethodReturn ? "" : message.getName();
      completeCall(
          message.getReplySerial(),
          new BusReply(name.substring(name.lastIndexOf('.') + 1), valuesOf(message)));
    }
  }

  private void completeCall(long serial, BusReply reply) {
    Consumer<BusReply> receiver = pendingCalls.remove(serial);
    if (receiver != null) {
      receiver.accept(reply);
    }
  }

  private static List<?> valuesOf(Message message) throws DBusException {
    Object[] values = message.getParameters();
    return values == null ? List.of() : (List<?>) toPlainValue(values);
  }

  private static Object toPlainValue(Object value) {
    return switch (value) {
      case Variant<?> variant -> toPlainValue(variant.getValue());
      case DBusPath path -> path.getPath();
      case Number number -> number.longValue();
      case Object[] items -> toPlainValue(Arrays.asList(items));
      case List<?> items -> items.stream().map(BusConnection::toPlainValue).toList();
      case Map<?, ?> map -> {
        Map<Object, Object> copy = new HashMap<>();
        map.forEach((key, item) -> copy.put(key, toPlainValue(item)));
        yield copy;
      }
      default -> value;
    };
  }

  boolean isOpen() {
    return closed.getCount() > 0;
  }

  void awaitClose() throws InterruptedException {
    closed.await();
  }

  void close() {
    closed.countDown();
    writer.shutdown();
    try {
      transport.close();
    } catch (IOException | RuntimeException _) {
      // The socket is not used again, so it does not matter whether it closed cleanly.
    }
    pendingCalls.keySet().forEach(serial -> completeCall(serial, BusReply.DISCONNECTED));
  }
}
