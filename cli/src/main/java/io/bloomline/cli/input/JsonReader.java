package io.bloomline.cli.input;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.io.JsonEOFException;
import com.fasterxml.jackson.core.json.JsonReadFeature;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigDecimal;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** Reads a key from the JSON object on each line. All of the line is parsed, so a damaged one is noticed. */
final class JsonReader implements BlockReader {
    /** Stops a number such as 1e999999999 from being written out. */
    private static final int MAX_DIGITS = 1000;

    private static final JsonFactory JSON = JsonFactory.builder()
            .disable(JsonFactory.Feature.CHARSET_DETECTION)
            // Python writes NaN.
            .enable(JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS)
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNameLength(ChunkReader.MAX_LINE_BYTES)
                    .build())
            .build();

    private final ChunkReader chunks;
    private final Syntax syntax;
    private final String[] paths;

    JsonReader(InputStream in, Syntax syntax) {
        this.chunks = new ChunkReader(in, syntax);
        this.syntax = syntax;
        paths = syntax.jsonPaths().toArray(String[]::new);
    }

    @Override
    public boolean read(Block block) throws IOException {
        return chunks.read(block.chunk);
    }

    @Override
    public void parse(Block block) throws IOException {
        LineCursor line = new LineCursor(block.chunk, syntax);
        String[] values = new String[paths.length];
        String comment = syntax.comment();
        byte[] text = block.chunk.bytes;
        while (line.hasNext()) {
            line.next();
            int start = Text.skipBlanks(text, line.start, line.textEnd);
            if (start == line.textEnd
                    || text[start] != '{'
                            && comment != null
                            && Text.trim(line.text()).startsWith(comment)) {
                continue;
            }
            Arrays.fill(values, "");
            readLine(text, start, line, values);
            block.keyMaker.appendParts(values, false, line.isClean, line.number);
            block.endRecord(line.start, line.end, line.number);
        }
        block.lines = line.number;
    }

    private void readLine(byte[] text, int start, LineCursor line, String[] values) throws IOException {
        if (text[start] != '{') {
            throw notJsonLines(line, "the line is not a JSON object");
        }
        int end = Text.trimmedEnd(text, start, line.textEnd);
        try (JsonParser parser = line.isClean
                ? JSON.createParser(text, start, end - start)
                : JSON.createParser(Text.decodeWithStrays(text, start, end))) {
            parser.nextToken();
            readObject(parser, "", values, line.number);
            if (parser.nextToken() != null) {
                throw notJsonLines(line, "the line holds more than one JSON value");
            }
        } catch (JsonEOFException e) {
            throw notJsonLines(line, "the object does not end on this line");
        } catch (JsonProcessingException e) {
            String problem = String.valueOf(e.getOriginalMessage()).replaceAll("\\p{Cc}", "?");
            throw new BadLine(line.number, "this is not valid JSON: " + problem);
        }
    }

    private static BadLine notJsonLines(LineCursor line, String problem) {
        return new BadLine(
                line.number,
                problem
                        + ". --json-key reads one object on each line, as jq -c writes them (jq -c '.[]' for an array)");
    }

    /**
     * Reads to the end of the object whose start the parser is on. A member's name may hold dots itself, so {@code
     * user.id} also matches a member of that very name. Of two matches the later counts, as in jq.
     *
     * @param prefix the path of this object, with a dot after it
     */
    private void readObject(JsonParser parser, String prefix, String[] values, int line) throws IOException {
        for (String name; (name = parser.nextFieldName()) != null; ) {
            JsonToken token = parser.nextToken();
            String inner = null;
            for (int i = 0; i < paths.length; i++) {
                String path = paths[i];
                int end = prefix.length() + name.length();
                if (!path.startsWith(name, prefix.length()) || !path.startsWith(prefix)) {
                    continue;
                }
                if (end == path.length()) {
                    values[i] = keyText(parser, token, path, line);
                } else if (path.charAt(end) == '.') {
                    inner = path.substring(0, end + 1);
                }
            }
            descend(parser, token, inner, values, line);
        }
    }

    private void descend(JsonParser parser, JsonToken token, @Nullable String prefix, String[] values, int line)
            throws IOException {
        if (prefix != null && token == JsonToken.START_OBJECT) {
            readObject(parser, prefix, values, line);
        } else if (prefix != null && token == JsonToken.START_ARRAY) {
            throw new BadLine(
                    line,
                    Text.quote(prefix.replaceFirst(".$", "")) + " is an array, which --json-key cannot look into");
        } else {
            parser.skipChildren();
        }
    }

    private static String keyText(JsonParser parser, JsonToken token, String path, int line) throws IOException {
        if (token == JsonToken.VALUE_STRING || token == JsonToken.VALUE_NUMBER_INT) {
            return parser.getText();
        }
        if (token == JsonToken.VALUE_NULL || parser.isNaN()) {
            return "";
        }
        if (token == JsonToken.VALUE_NUMBER_FLOAT) {
            // pandas writes 42.0 in a column of whole numbers that has a gap.
            BigDecimal number = parser.getDecimalValue().stripTrailingZeros();
            if (number.scale() <= 0 && number.scale() > -MAX_DIGITS) {
                return number.toPlainString();
            }
        }
        String value =
                token.isStructStart() ? token == JsonToken.START_ARRAY ? "an array" : "an object" : parser.getText();
        throw new BadLine(line, Text.quote(path) + " is " + value + ", but a key must be a string or a whole number");
    }
}
