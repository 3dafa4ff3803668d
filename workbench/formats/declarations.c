/* Classes, forms and conventions to and from JSON. */
#include "notation.h"

#include <string.h>

enum { USUAL_BYTES = 4, LARGEST_VALUE = 4096 };

static json_t *sequence_json(const sw_sequence *sequence)
{
    json_t *json = json_object();
    sw_json_put(json, "syntax", sw_json_text(sequence->syntax));
    if (sequence->instructions != 1 || sequence->bytes != USUAL_BYTES) {
        sw_json_put(json, "instructions", json_integer(sequence->instructions));
        sw_json_put(json, "bytes", json_integer(sequence->bytes));
    }
    return json;
}

static sw_sequence sequence_field(sw_fields *outer, const char *key)
{
    sw_sequence sequence = {.instructions = 1, .bytes = USUAL_BYTES};
    json_t *json = sw_object_field(outer, key);
    if (!json || !outer->well)
        return sequence;
    sw_fields fields = sw_fields_of(json, "", "syntax instructions bytes", outer->error);
    sequence.syntax = sw_text_field(&fields, "syntax", NULL);
    sequence.instructions = (uint8_t)sw_count_field(&fields, "instructions", UINT8_MAX / 4, 1);
    sequence.bytes =
        (uint8_t)sw_count_field(&fields, "bytes", UINT8_MAX, USUAL_BYTES * sequence.instructions);
    outer->well = fields.well || sw_fail_at(outer->error, "\"%s\": ", key);
    return sequence;
}

json_t *sw_class_json(sw_arena *arena, const sw_target *target, const sw_class *cls)
{
    json_t *json = json_object();
    sw_json_put(json, "name", sw_json_text(cls->name));
    sw_json_put(json, "registers", sw_regs_json(arena, target, cls->regs));
    sw_json_put(json, "size", json_integer(cls->size));
    sw_json_put(json, "move", sequence_json(&cls->move));
    sw_json_put(json, "spill", sequence_json(&cls->spill));
    sw_json_put(json, "reload", sequence_json(&cls->reload));
    return json;
}

bool sw_declare_class(sw_target *target, json_t *json, sw_error *error)
{
    sw_fields fields = sw_fields_of(json, "name registers size", "move spill reload", error);
    sw_class cls = {.name = sw_text_field(&fields, "name", "without a name")};
    sw_regs_field(&fields, "registers", target->arena, target, &cls.regs);
    cls.size = sw_count_field(&fields, "size", LARGEST_VALUE, 0);
    cls.move = sequence_field(&fields, "move");
    cls.spill = sequence_field(&fields, "spill");
    cls.reload = sequence_field(&fields, "reload");
    if (!fields.well)
        return sw_fail_at(error, "class %s: ", cls.name);
    return sw_add_class(target, &cls, error) != SW_NONE;
}

json_t *sw_form_json(sw_arena *arena, const sw_form *form)
{
    json_t *json = json_object();
    sw_json_put(json, "name", sw_json_text(form->name));
    sw_json_put(json, "syntax", sw_json_text(form->syntax));
    sw_json_put(json, "hidden", sw_json_text(form->hidden));
    if (form->size != USUAL_BYTES)
        sw_json_put(json, "size", json_integer(form->size));
    sw_json_put(json, "traits", sw_traits_json(arena, form->traits, 0));
    return json;
}

bool sw_declare_form(sw_target *target, json_t *json, sw_error *error)
{
    sw_fields fields = sw_fields_of(json, "name syntax", "hidden size traits", error);
    sw_form form = {.name = sw_text_field(&fields, "name", "without a name")};
    form.syntax = sw_text_field(&fields, "syntax", "");
    form.hidden = sw_text_field(&fields, "hidden", NULL);
    form.size = sw_count_field(&fields, "size", UINT16_MAX, USUAL_BYTES);
    sw_traits_field(&fields, &form.traits);
    if (!fields.well)
        return sw_fail_at(error, "form %s: ", form.name);
    return sw_add_form(target, &form, error) != SW_NONE;
}

json_t *sw_convention_json(sw_arena *arena, const sw_target *target,
                           const sw_convention *convention, const sw_convention *base)
{
    json_t *json = json_object();
    sw_json_put(json, "arguments", sw_regs_json(arena, target, convention->arguments));
    sw_json_put(json, "results", sw_regs_json(arena, target, convention->results));
    sw_json_put(json, "callee_saved", sw_regs_json(arena, target, convention->callee_saved));
    sw_json_put(json, "reserved", sw_units_json(arena, target, &convention->reserved));
    sw_json_put(json, "constant", sw_units_json(arena, target, &convention->constant));
    sw_json_put(json, "clobbered", sw_units_json(arena, target, &convention->clobbered));
    if (!base)
        return json;

    /* A reader derives the clobbered set anew when these two change, so it must then be given. */
    json_t *usual = sw_convention_json(arena, target, base, NULL), *value;
    const char *key;
    json_object_foreach (usual, key, value) {
        bool needed = strcmp(key, "clobbered") == 0 &&
                      (json_object_get(json, "reserved") || json_object_get(json, "callee_saved"));
        if (!needed && json_equal(value, json_object_get(json, key)))
            json_object_del(json, key);
    }
    json_decref(usual);
    return json;
}

static sw_units unsaved_units(const sw_target *target, const sw_convention *convention)
{
    sw_units units = {{0}}, saved = sw_units_of_all(target, convention->callee_saved);
    for (uint32_t unit = 0; unit < target->unit_count; unit++)
        sw_set_bit(units.words, unit);
    sw_units_remove(&units, &saved);
    sw_units_remove(&units, &convention->reserved);
    return units;
}

void sw_convention_fields(sw_fields *fields, sw_arena *arena, const sw_target *target,
                          sw_convention *convention)
{
    sw_regs_field(fields, "arguments", arena, target, &convention->arguments);
    sw_regs_field(fields, "results", arena, target, &convention->results);
    sw_regs_field(fields, "callee_saved", arena, target, &convention->callee_saved);
    sw_units_field(fields, "reserved", arena, target, &convention->reserved);
    sw_units_field(fields, "constant", arena, target, &convention->constant);
    if (sw_any_field(fields, "callee_saved") || sw_any_field(fields, "reserved"))
        convention->clobbered = unsaved_units(target, convention);
    sw_units_field(fields, "clobbered", arena, target, &convention->clobbered);
}
