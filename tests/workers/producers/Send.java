import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.serialization.StringSerializer;

/**
 * Sends lines of codec, ending, topic, key and value, split by tabs, with Kafka's own producer.
 * The ending is "plain", or "commit" or "abort" for a transaction. No value is a tombstone.
 */
public class Send {
    public static void main(String[] arguments) throws Exception {
        var producers = new HashMap<String, KafkaProducer<String, String>>();
        var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line : input.lines().toList()) {
            String[] cells = line.split("\t");
            String codec = cells[0], ending = cells[1];
            boolean transaction = !ending.equals("plain");
            var producer = producers.computeIfAbsent(
                codec + transaction, name -> open(arguments[0], codec, transaction ? name : null));
            if (transaction) producer.beginTransaction();
            String value = cells.length > 4 ? cells[4] : null;
            producer.send(new ProducerRecord<>(cells[2], cells[3], value)).get();
            if (ending.equals("commit")) producer.commitTransaction();
            if (ending.equals("abort")) producer.abortTransaction();
        }
        producers.values().forEach(KafkaProducer::close);
    }

    static KafkaProducer<String, String> open(String servers, String codec, String transactionId) {
        var settings = new HashMap<String, Object>(
            Map.of("bootstrap.servers", servers, "compression.type", codec, "linger.ms", 0));
        if (transactionId != null) settings.put("transactional.id", transactionId);
        var producer = new KafkaProducer<>(settings, new StringSerializer(), new StringSerializer());
        if (transactionId != null) producer.initTransactions();
        return producer;
    }
}
