import io.apicurio.registry.utils.converter.avro.AvroData;
import io.debezium.embedded.Connect;
import io.debezium.engine.DebeziumEngine;
import io.debezium.transforms.ExtractNewRecordState;
import java.io.ByteArrayOutputStream;
import java.io.FileReader;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.ByteArraySerializer;
import org.apache.kafka.connect.data.Schema;
import org.apache.kafka.connect.json.JsonConverter;
import org.apache.kafka.connect.source.SourceRecord;
import org.apache.kafka.connect.storage.Converter;
import org.apache.kafka.connect.storage.StringConverter;

/**
 * Runs Debezium's Postgres connector, and writes each of its records to a topic in several
 * formats, each named by the source header. It prints "snapshot" after the first record, then each
 * Avro schema in the order of their ids. A logical decoding message ends it.
 */
public class Capture {
    interface Writer {
        byte[] write(Schema schema, Object value) throws Exception;
    }

    static final AvroData AVRO = new AvroData(100);
    static final List<String> SCHEMAS = new ArrayList<>();
    static KafkaProducer<byte[], byte[]> producer;
    static String topic;
    static boolean started;

    public static void main(String[] arguments) throws Exception {
        topic = arguments[1];
        producer = new KafkaProducer<>(
            Map.of("bootstrap.servers", arguments[0], "linger.ms", 0),
            new ByteArraySerializer(), new ByteArraySerializer());
        var settings = new Properties();
        settings.load(new FileReader(arguments[2]));
        Writer envelope = converted(new JsonConverter(), Map.of());
        Writer bare = converted(new JsonConverter(), Map.of("schemas.enable", "false"));
        Writer text = converted(new StringConverter(), Map.of());
        var rewrite = flattener("rewrite");
        var tombstone = flattener("tombstone");
        DebeziumEngine.create(Connect.class).using(settings).notifying(event -> {
            SourceRecord record = event.value();
            send("envelope", record, envelope, envelope);
            send("bare", record, bare, bare);
            send("text-key", record, text, bare);
            send("avro", record, Capture::avro, Capture::avro);
            if (record.topic().endsWith(".message")) {
                SCHEMAS.forEach(System.out::println);
                Runtime.getRuntime().halt(0);
            }
            send("flat", rewrite.apply(record), bare, bare);
            send("flat-envelope", tombstone.apply(record), envelope, envelope);
            send("flat-avro", tombstone.apply(record), Capture::avro, Capture::avro);
            if (!started) System.out.println("snapshot");
            started = true;
        }).using((success, message, error) -> {
            if (error != null) error.printStackTrace();
            Runtime.getRuntime().halt(1);
        }).build().run();
    }

    static void send(String format, SourceRecord record, Writer keys, Writer values) {
        if (record == null) return;
        try {
            var message = new ProducerRecord<>(topic,
                record.key() == null ? null : keys.write(record.keySchema(), record.key()),
                record.value() == null ? null : values.write(record.valueSchema(), record.value()));
            message.headers().add("source", format.getBytes());
            producer.send(message).get();
        } catch (Exception error) {
            throw new IllegalStateException(error);
        }
    }

    static Writer converted(Converter converter, Map<String, String> settings) {
        converter.configure(settings, false);
        return (schema, value) -> converter.fromConnectData(topic, schema, value);
    }

    static ExtractNewRecordState<SourceRecord> flattener(String deletes) {
        var flattener = new ExtractNewRecordState<SourceRecord>();
        flattener.configure(Map.of("delete.tombstone.handling.mode", deletes));
        return flattener;
    }

    static byte[] avro(Schema connectSchema, Object value) throws Exception {
        var schema = AVRO.fromConnectSchema(connectSchema);
        if (!SCHEMAS.contains(schema.toString())) SCHEMAS.add(schema.toString());
        var bytes = new ByteArrayOutputStream();
        int id = SCHEMAS.indexOf(schema.toString()) + 1;
        bytes.write(ByteBuffer.allocate(5).put((byte) 0).putInt(id).array());
        new GenericDatumWriter<>(schema).write(
            AVRO.fromConnectData(connectSchema, value),
            EncoderFactory.get().directBinaryEncoder(bytes, null));
        return bytes.toByteArray();
    }
}
