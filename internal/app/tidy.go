package app

import (
	"reflect"
	"strings"
)

// Tidy returns a value in which every string has been scrubbed and no list is
// nil. It works on a copy, since the value may share memory with a cache.
// Fields that JSON leaves out are not touched; the Printer filters those.
func Tidy[T any](value T, scrub func(string) string) T {
	tidyValue(reflect.ValueOf(&value).Elem(), scrub)
	return value
}

// tidyValue changes v, but nothing that v refers to.
func tidyValue(v reflect.Value, scrub func(string) string) {
	if v.Kind() != reflect.Struct && !v.CanSet() {
		return
	}
	switch v.Kind() {
	case reflect.String:
		v.SetString(scrub(v.String()))
	case reflect.Pointer:
		if !v.IsNil() {
			v.Set(tidyCopy(v.Elem(), scrub).Addr())
		}
	case reflect.Interface:
		if !v.IsNil() {
			v.Set(tidyCopy(v.Elem(), scrub))
		}
	case reflect.Struct:
		tidyFields(v, scrub)
	case reflect.Slice:
		if v.Type().Elem().Kind() == reflect.Uint8 {
			return // bytes, or raw JSON
		}
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		fallthrough
	case reflect.Array:
		for i := range v.Len() {
			tidyValue(v.Index(i), scrub)
		}
	case reflect.Map:
		fresh := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			fresh.SetMapIndex(tidyCopy(key, scrub), tidyCopy(value, scrub))
		}
		v.Set(fresh)
	default:
	}
}

func tidyFields(v reflect.Value, scrub func(string) string) {
	for i := range v.NumField() {
		field := v.Type().Field(i)
		tag := field.Tag.Get("json")
		omitted := tag == "-" || strings.Contains(tag, ",omit") && v.Field(i).IsZero()
		if !omitted && (field.IsExported() || field.Anonymous) {
			tidyValue(v.Field(i), scrub)
		}
	}
}

func tidyCopy(v reflect.Value, scrub func(string) string) reflect.Value {
	fresh := reflect.New(v.Type()).Elem()
	fresh.Set(v)
	tidyValue(fresh, scrub)
	return fresh
}
