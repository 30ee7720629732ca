package dev.tutti.temperature;

import static java.nio.file.StandardOpenOption.APPEND;
import static java.nio.file.StandardOpenOption.CREATE;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.Statement;
import java.util.UUID;
import org.h2.tools.Server;

/** An H2 database on loopback, whose guests may add readings and read them. */
public final class Database {
    private Database() {}

    public static void main(String[] arguments) throws Exception {
        Path data = Path.of(System.getenv("TUTTI_DATA"));
        Path password = data.resolve("admin-password");
        if (!Files.exists(password)) {
            Files.writeString(password, UUID.randomUUID().toString());
        }
        System.setProperty("h2.bindAddress", "127.0.0.1");
        String database = data.resolve("readings").toString();
        try (Connection admin =
                        DriverManager.getConnection("jdbc:h2:" + database, "admin", Files.readString(password));
                Statement sql = admin.createStatement()) {
            sql.execute("""
                    CREATE TABLE IF NOT EXISTS readings (
                        taken TIMESTAMP(3) WITH TIME ZONE DEFAULT CURRENT_TIMESTAMP, sensor VARCHAR, celsius DECIMAL(5, 1));
                    CREATE USER IF NOT EXISTS guest PASSWORD '';
                    GRANT SELECT, INSERT ON readings TO guest""");
        }

        // Any free port the first time, and the same one after that, so that the URL stays true.
        Path kept = data.resolve("port");
        String wanted = Files.exists(kept) ? Files.readString(kept) : "0";
        int port = Server.createTcpServer("-tcpPort", wanted, "-key", "readings", database)
                .start()
                .getPort();
        Files.writeString(kept, Integer.toString(port));

        String url = "jdbc:h2:tcp://127.0.0.1:" + port + "/readings;USER=guest";
        System.out.println("Serving " + url);
        Files.writeString(Path.of(System.getenv("TUTTI_OUTPUTS")), "url=" + url + "\n", CREATE, APPEND);
    }
}
