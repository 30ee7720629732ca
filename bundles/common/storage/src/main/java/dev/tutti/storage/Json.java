package dev.tutti.storage;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.core.JsonGenerator;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.jr.ob.JSON;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** Records as JSON under a format version: the form of everything that Tutti stores or sends. */
public final class Json {
    public static final int FORMAT = 1;

    private static final JSON WRITER =
            JSON.builder().register(new ComponentNames()).build();

    private Json() {}

    public static byte[] write(Record value) {
        var bytes = new ByteArrayOutputStream();
        try (JsonGenerator out = JSON.std.getStreamingFactory().createGenerator(bytes)) {
            out.writeStartObject();
            out.writeNumberField("format", FORMAT);
            out.writeFieldName("data");
            WRITER.write(value, out);
            out.writeEndObject();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        return bytes.toByteArray();
    }

    /** Throws {@link UnknownFormatException} if a release with another format wrote it. */
    public static <T extends Record> T read(Class<T> type, byte[] json) throws IOException {
        // Two parsers, since a tool that sorts keys puts the data first.
        try (JsonParser format = JSON.std.createParser(json);
                JsonParser data = JSON.std.createParser(json)) {
            UnknownFormatException.check(seek(format, "format").nextIntValue(-1));
            seek(data, "data").nextToken();
            return requireNonNull(JSON.std.beanFrom(type, data));
        } catch (RuntimeException e) {
            throw new IOException("not a valid " + type.getSimpleName() + ": " + e.getMessage(), e);
        }
    }

    public static <T extends Record> T read(Class<T> type, Path file) throws IOException {
        byte[] json = Files.readAllBytes(file);
        try {
            return read(type, json);
        } catch (UnknownFormatException e) {
            throw new UnknownFormatException(file + ": " + e.getMessage());
        } catch (IOException e) {
            throw new IOException(file + " is damaged: " + e.getMessage(), e);
        }
    }

    private static JsonParser seek(JsonParser in, String field) throws IOException {
        in.nextToken();
        for (String name = in.nextFieldName(); name != null; name = in.nextFieldName()) {
            if (name.equals(field)) {
                return in;
            }
            in.nextToken();
            in.skipChildren();
        }
        throw new IOException("the field '" + field + "' is missing");
    }
}
