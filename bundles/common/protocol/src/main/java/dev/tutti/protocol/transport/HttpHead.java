package dev.tutti.protocol.transport;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.ProtocolException;
import java.net.Socket;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The answer to an HTTP request that turns a connection into something else: a tunnel, or a WebSocket.
 *
 * @param headers by their names in lower case
 */
public record HttpHead(int status, Map<String, String> headers) {
    private static final int LONGEST = 16 << 10;
    private static final Pattern STATUS = Pattern.compile("HTTP/1\\.[01] (\\d{3})");

    /** Sends a request's lines, and reads the answer's head and not a byte more. */
    public static HttpHead exchange(Socket socket, List<String> request) throws IOException {
        socket.getOutputStream().write((String.join("\r\n", request) + "\r\n\r\n").getBytes(ISO_8859_1));
        String head = read(socket.getInputStream());
        Matcher status = STATUS.matcher(head);
        if (!status.lookingAt()) {
            throw new ProtocolException("the answer is not HTTP");
        }
        Map<String, String> headers = new HashMap<>();
        head.lines()
                .skip(1)
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> headers.put(parts[0].toLowerCase(Locale.ROOT), parts[1].strip()));
        return new HttpHead(Integer.parseInt(status.group(1)), headers);
    }

    /** The value of an authorisation header, for {@code user:password}. */
    public static String basic(String credentials) {
        String pair = credentials.contains(":") ? credentials : credentials + ":";
        return "Basic " + Base64.getEncoder().encodeToString(pair.getBytes(UTF_8));
    }

    private static String read(InputStream in) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\n\n", head.length() - 2) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException("it hung up");
            } else if (head.length() > LONGEST) {
                throw new ProtocolException("the answer is not HTTP");
            } else if (next != '\r') {
                head.append((char) next);
            }
        }
        return head.toString();
    }
}
