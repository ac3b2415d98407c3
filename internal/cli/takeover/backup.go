package takeover

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"

	rbacv1 "k8s.io/api/rbac/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/yaml"
)

// backUp saves a file for each thing that the way back restores, and then marks the takeover as begun.
func (t *takeover) backUp(ctx context.Context) error {
	files, err := t.backupFiles(ctx)
	if err != nil {
		return err
	}
	// Resources and Helm's records may hold credentials.
	if err := errors.Join(os.MkdirAll(filepath.Dir(t.Backup), 0o700), os.Mkdir(t.Backup, 0o700)); err != nil {
		return fmt.Errorf("make the backup's folder: %w", err)
	}
	for name, objects := range files {
		if err := save(filepath.Join(t.Backup, name), objects); err != nil {
			return fmt.Errorf("save the backup: %w", err)
		}
	}
	crd := t.crds[collectorCRD]
	return t.update(ctx, crd, func() {
		annotate(crd, backupAnnotation, cmp.Or(crd.Annotations[backupAnnotation], filepath.Base(t.Backup)))
		if t.theirs != nil {
			annotate(crd, fromAnnotation, client.ObjectKeyFromObject(t.theirs).String())
		}
	})
}

func (t *takeover) backupFiles(ctx context.Context) (map[string][]unstructured.Unstructured, error) {
	files := map[string][]unstructured.Unstructured{"resources.yaml": t.resources}
	var problems []error
	// Each is read again with no type, which keeps the fields that are newer than our types.
	add := func(file string, object client.Object) {
		var whole unstructured.Unstructured
		kind, err := t.client.GroupVersionKindFor(object)
		whole.SetGroupVersionKind(kind)
		problems = append(problems, err, t.client.Get(ctx, client.ObjectKeyFromObject(object), &whole))
		files[file] = append(files[file], whole)
	}
	for _, name := range crdNames() {
		if crd := t.crds[name]; crd != nil {
			add("crds.yaml", crd)
		}
	}
	for _, configuration := range t.configurations {
		add("webhooks.yaml", configuration.Object)
	}
	if t.theirs != nil {
		add("deployment.yaml", t.theirs)
	}
	for _, r := range t.releases {
		for i := range r.unsafe {
			add("helm.yaml", &r.unsafe[i])
		}
	}
	for _, kind := range []string{"ClusterRoleList", "ClusterRoleBindingList"} {
		var list unstructured.UnstructuredList
		list.SetGroupVersionKind(rbacv1.SchemeGroupVersion.WithKind(kind))
		problems = append(problems, t.client.List(ctx, &list, generated()))
		files["roles.yaml"] = append(files["roles.yaml"], list.Items...)
	}
	if err := errors.Join(problems...); err != nil {
		return nil, fmt.Errorf("read what the backup holds: %w", err)
	}
	return files, nil
}

// save writes objects in the form that kubectl can create or replace, and writes no empty file.
func save(path string, objects []unstructured.Unstructured) error {
	if len(objects) == 0 {
		return nil
	}
	var text []byte
	for _, object := range objects {
		object := object.DeepCopy()
		unstructured.RemoveNestedField(object.Object, "status")
		for _, field := range []string{"creationTimestamp", "generation", "managedFields", "resourceVersion", "uid"} {
			unstructured.RemoveNestedField(object.Object, "metadata", field)
		}
		document, err := yaml.Marshal(object.Object)
		if err != nil {
			return err
		}
		text = append(append(text, "---\n"...), document...)
	}
	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(text)
	return errors.Join(err, file.Sync(), file.Close())
}
