package dev.tutti.planner.split;

/** So many instances, or so many in a hundred. */
public record Portion(int number, boolean percent) {

    /** Throws {@link IllegalArgumentException}, in the user's words. */
    public static Portion parse(String text, int least) {
        boolean percent = text.endsWith("%");
        String digits = (percent ? text.substring(0, text.length() - 1) : text).strip();
        int number = digits.matches("\\d{1,7}") ? Integer.parseInt(digits) : -1;
        if (number < least || (percent && number > 100)) {
            throw new IllegalArgumentException("'" + text + "' is not a number of instances from " + least
                    + ", or a whole percentage up to 100%; write one such as 5 or 10%");
        }
        return new Portion(number, percent);
    }

    public int roundedUp(int all) {
        return percent ? Math.max(1, (int) Math.ceil(all * (long) number / 100.0)) : number;
    }

    public int roundedDown(int all) {
        return percent ? (int) (all * (long) number / 100) : number;
    }

    @Override
    public String toString() {
        return number + (percent ? "%" : "");
    }
}
